#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "model/forms/diffusion.h"
#include "model/points/point_forms.h"
#include "physics/heat/spaces.h"

namespace lobatto {

/// A stage of a time step. The operator has `shift` times the capacity in it.
struct Instant {
  double time = 0;
  double shift = 0;
  double capacity_time = time;  ///< the middle of the stage, over which the capacity is integrated

  bool operator==(const Instant&) const = default;
};

/// The terms of a heat model whose coefficients depend on neither T nor t, and its loads, at any degree.
/// VaryingHeatTerms has the rest. All are multiplied by scale(), a power of two that brings the operator's entries near
/// 1 whatever the user's units. Everything is collective.
class HeatForms {
 public:
  HeatForms(const HeatModel& model, Backend& backend) : HeatForms(std::make_shared<HeatSpaces>(model, backend)) {}
  /// With a `shift`, which need only be typical, the matrix has the capacity in it.
  explicit HeatForms(std::shared_ptr<HeatSpaces> spaces, double shift = 0);

  double scale() const { return scale_; }
  HeatSpaces& spaces() const { return *spaces_; }
  const std::shared_ptr<Dofs>& dofs(int degree) const { return spaces_->at(degree).dofs; }

  /// For loads and points at once, and for the rest of a matrix when its stored data are next worked out.
  void set_instant(const Instant& instant);
  const Instant& instant() const { return instant_; }

  /// Conduction, reaction, convection, contact and conductances at points, with `points` a direction.
  Form matrix(const std::shared_ptr<Dofs>& dofs, int points) const;

  /// The same for a level of multigrid, with the fewest points that serve.
  Form level_matrix(const std::shared_ptr<Dofs>& dofs, int max_points) const {
    return matrix(dofs, level_points(dofs->space().degree, max_points));
  }
  Form coarse_matrix(int degree, int max_points) const { return level_matrix(dofs(degree), max_points); }
  int level_points(int degree, int max_points) const;

  /// The integral of factor rho c v u; not multiplied by scale(). No material may vary.
  Form capacity(const std::shared_ptr<Dofs>& dofs, int points, double factor) const;

  /// The heat that enters a body which is at the datum: by sources, fluxes, convection and the loads at points.
  Form load(const std::shared_ptr<Dofs>& dofs, int points) const;

  bool load_varies() const;
  /// They follow the instant.
  CellMetrics metrics() const;
  /// For a preconditioner that has SoftContacts in their place.
  void drop_contacts() { contacts_.clear(); }

 private:
  void add_sources();
  void update_metrics();

  std::shared_ptr<HeatSpaces> spaces_;
  const HeatModel* model_;
  Instant instant_;
  double scale_;
  PointForms at_points_;
  std::optional<Diffusion> conduction_;
  std::shared_ptr<CellMetrics> metrics_ = std::make_shared<CellMetrics>();  ///< forms see it change
  std::vector<Patch> convection_;
  std::vector<Patch> contacts_;
  std::vector<Patch> loads_;
  std::vector<std::shared_ptr<DeviceExpressions>> load_tables_;
};

}  // namespace lobatto
