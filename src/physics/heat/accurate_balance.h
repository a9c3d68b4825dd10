#pragma once

#include <memory>
#include <optional>

#include "model/supports/load_integrals.h"
#include "operators/cell_differences.h"
#include "operators/operator.h"
#include "physics/heat/varying_terms.h"

namespace lobatto {

/// Evaluates the residual of any heat model without cancellation, however large a conductivity or film coefficient is.
/// It is slow. Cells compute their gradients from differences of nodal values. The loads on faces are integrated on the
/// host by the same routine as the reported heat flows, so that both have the same rounding. All methods are
/// collective.
class AccurateBalance {
 public:
  /// The residual is multiplied by `scale`.
  AccurateBalance(const HeatCase& input, HeatSpaces& spaces, double scale);

  /// For a transient. The rate of heat storage is then `storage`, plus the shift times the heat stored since `start`.
  void set_current_state(const StageTime& stage_time, const Array<double>& start, const Array<double>& storage);

  /// Implements RefinableSystem::accurate_residual.
  double evaluate(const Array<double>& rise, Array<double>& r, Array<double>& of_cells);

 private:
  const HeatModel* model_;
  std::shared_ptr<Dofs> dofs_;
  double scale_;
  bool reports_flows_;
  double time_ = 0;
  const Array<double>* storage_ = nullptr;
  std::shared_ptr<Array<double>> start_;
  CellDifferences differences_;
  VaryingHeatTerms terms_;
  PointForms at_points_;
  EntityIndex loads_;
  LoadIntegrals load_integrals_;
  /// `links_` has contacts and conductances at points.
  std::optional<Operator<double>> cells_, links_, point_loads_;
};

}  // namespace lobatto
