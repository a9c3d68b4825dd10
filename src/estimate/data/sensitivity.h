// Turns a disturbance into the error of an answer. There may be no adjoint, and the solution may be 0, so this goes by
// the sizes of the body: it gives the order of magnitude, and errs on the high side.
#pragma once

#include "estimate/data/disturbance.h"

namespace lobatto {

/// For each entry of the evidence's answer with this index. Collective.
double error_of_answer(std::size_t index, const Disturbance& disturbance, const Equation& equation,
                       const BodyScales& body);

/// The change of the energy, as a fraction of it; at most 1.
double relative_change(const Disturbance& disturbance, const BodyScales& body);

}  // namespace lobatto
