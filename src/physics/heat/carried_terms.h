#pragma once

#include <memory>
#include <vector>

#include "physics/heat/balance.h"
#include "physics/heat/forms.h"

namespace lobatto {

/// The terms that moving materials add to the others: see kernels/laws/carried_heat.h. All methods are collective.
class CarriedHeatTerms {
 public:
  /// A `twin` shares its cells' geometry, and the new terms then serve only for add_approximation().
  CarriedHeatTerms(const HeatSpaces& spaces, double scale, const CarriedHeatTerms* twin);

  void set_stage_time(const StageTime& stage_time);
  /// Widens the melting ranges by `width` degrees on either side.
  void set_smoothing(double width);

  /// `start` is the rise at the start of the step.
  void add_to(HeatBalance& balance, int points, const std::shared_ptr<StoredData>& start) const;

  /// As VaryingHeatTerms::approximation.
  void add_approximation(std::vector<SubOperator>& parts, const Dofs& dofs, int points, const Dofs& fine,
                         const std::shared_ptr<StoredData>& temperature) const;

 private:
  double scale_;
  std::shared_ptr<DeviceExpressions> table_;
  std::vector<Patch> cells_;
  std::vector<Patch> borders_;  ///< the faces around each material that carries latent heat
};

}  // namespace lobatto
