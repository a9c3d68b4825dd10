#pragma once

#include <deque>
#include <memory>

#include "model/fields/solution.h"
#include "physics/solid/model.h"

namespace lobatto {

class YieldingCells;

/// The components of a yielding solid's internal variables. Tensors have six. The last is there only with kinematic
/// hardening.
enum FittedComponent {
  fitted_presence,  ///< 1; or 0 like all others, in a cell whose stress follows from its displacement
  fitted_equivalent_strain,
  fitted_stress,
  fitted_plastic_strain = fitted_stress + 6
};

/// Polynomials that are fitted, in each cell that has yielded, to the values at its quadrature points. They have the
/// degree of the strain. Null if there is no such cell on any rank. Collective.
std::shared_ptr<const Solution> fitted_state(const SolidModel& model, const std::deque<YieldingCells>& sets,
                                             int degree);

}  // namespace lobatto
