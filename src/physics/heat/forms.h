#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "model/forms/diffusion.h"
#include "model/points/point_forms.h"
#include "model/scalar/tie_resistances.h"
#include "physics/heat/spaces.h"

namespace lobatto {

/// The time and shift of one stage of a time step. The operator includes `shift` times the capacity.
struct StageTime {
  double time = 0;
  double shift = 0;
  double capacity_time = time;  ///< the middle of the stage, over which the capacity is integrated

  bool operator==(const StageTime&) const = default;
};

/// The terms of a heat model whose coefficients depend on neither T nor t, and its loads, at any degree.
/// VaryingHeatTerms has the other terms. All are multiplied by scale(), a power of two that brings the operator's
/// entries near 1 whatever the user's units. All methods are collective.
class HeatForms {
 public:
  HeatForms(const HeatModel& model, Backend& backend) : HeatForms(std::make_shared<HeatSpaces>(model, backend)) {}
  /// With a nonzero `shift`, of which only the rough size matters here, the matrix includes the capacity.
  explicit HeatForms(std::shared_ptr<HeatSpaces> spaces, double shift = 0);

  double scale() const { return scale_; }
  HeatSpaces& spaces() const { return *spaces_; }
  const std::shared_ptr<Dofs>& dofs(int degree) const { return spaces_->at(degree).dofs; }

  /// Loads and points change at once. The rest of a matrix changes when its stored data are next computed.
  void set_stage_time(const StageTime& stage_time);
  const StageTime& stage_time() const { return stage_time_; }

  /// Conduction, reaction, convection, contact and conductances at points, with `points` quadrature points along a
  /// direction.
  Form matrix(const std::shared_ptr<Dofs>& dofs, int points) const;

  /// The matrix for a level of multigrid, with the fewest points that suffice.
  Form level_matrix(const std::shared_ptr<Dofs>& dofs, int max_points) const {
    return matrix(dofs, level_points(dofs->space().degree, max_points));
  }
  Form coarse_matrix(int degree, int max_points) const { return level_matrix(dofs(degree), max_points); }
  int level_points(int degree, int max_points) const;

  /// The integral of factor rho c v u, not multiplied by scale(). No material may depend on T or t.
  Form capacity(const std::shared_ptr<Dofs>& dofs, int points, double factor) const;

  /// The heat that enters while the body is at the datum: from sources, fluxes, convection and the loads at points.
  Form load(const std::shared_ptr<Dofs>& dofs, int points) const;

  bool load_varies() const;
  /// The cell metrics, which follow later calls of set_stage_time().
  CellMetrics metrics() const;
  /// Leaves the contacts out, for a preconditioner that uses SoftContacts instead.
  void drop_contacts() {
    contacts_.clear();
    ties_.clear();
  }

 private:
  void add_sources();
  void update_metrics();

  std::shared_ptr<HeatSpaces> spaces_;
  const HeatModel* model_;
  StageTime stage_time_;
  double scale_;
  PointForms at_points_;
  TieResistances ties_;
  std::optional<Diffusion> conduction_;
  std::shared_ptr<CellMetrics> metrics_ = std::make_shared<CellMetrics>();  ///< shared, so that forms see changes
  std::vector<Patch> convection_;
  std::vector<Patch> contacts_;
  std::vector<Patch> loads_;
  std::vector<std::shared_ptr<DeviceExpressions>> load_tables_;
};

}  // namespace lobatto
