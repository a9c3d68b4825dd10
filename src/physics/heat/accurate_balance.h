#pragma once

#include <memory>
#include <optional>

#include "model/supports/load_integrals.h"
#include "operators/cell_differences.h"
#include "operators/operator.h"
#include "physics/heat/varying_terms.h"

namespace lobatto {

/// The residual of any heat model, with its digits kept however good a conductor or strong a convection is. It is slow.
/// Cells take their gradients from differences. The loads on faces are integrated on the host by the very routine that
/// heat flows use, so that those see the same rounding. Everything is collective.
class AccurateBalance {
 public:
  /// The residual is multiplied by `scale`.
  AccurateBalance(const HeatCase& input, HeatSpaces& spaces, double scale);

  /// In a transient: the heat is stored at the rate `storage`, plus the shift times what is stored since `start`.
  void set_present(const Instant& instant, const Array<double>& start, const Array<double>& storage);

  /// As RefinableSystem::accurate_residual.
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
  std::optional<Operator<double>> cells_, links_, point_loads_;  ///< links are contacts and conductances at points
};

}  // namespace lobatto
