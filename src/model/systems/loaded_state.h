#pragma once

#include <memory>

#include "operators/form.h"

namespace lobatto {

/// The stiffness that loads add to a body, to first order in their size: that of the stresses, and that of the loads
/// which change as it moves. Its forms have the scale of the body's own, and must not outlive it. All methods are
/// collective.
class LoadedState {
 public:
  LoadedState() = default;
  LoadedState(const LoadedState&) = delete;
  LoadedState& operator=(const LoadedState&) = delete;
  virtual ~LoadedState() = default;

  /// `factor` times its symmetric part, on the Dofs of any level.
  virtual Form stiffness(const std::shared_ptr<Dofs>& dofs, double factor) const = 0;

  /// The rest, on the problem's own Dofs. It has no parts if all loads are sure to be conservative.
  virtual Form skew_stiffness() const = 0;

  /// The factor on the loads at which the strains would be so large that no result beyond it has a meaning. It is
  /// infinite if there are no loads.
  virtual double largest_factor() const = 0;
};

}  // namespace lobatto
