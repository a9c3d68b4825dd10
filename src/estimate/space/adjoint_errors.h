#pragma once

#include "estimate/space/exposure.h"

namespace lobatto {

/// Whether the evidence has a solver for the answer's adjoint problem, and that is not the problem itself.
bool has_adjoint(const Answer& answer, const Exposure& exposure, const Evidence& evidence);

/// Solves that problem roughly. Gives for each cell the product of the errors of the solution and of the adjoint, in
/// the energy norm, whose sum bounds the answer's error. Gives nothing if the solve takes too long. Collective.
std::optional<CellNumbers> adjoint_shares(const Answer& answer, const Exposure& exposure, const Evidence& evidence,
                                          const CellErrors& errors);

}  // namespace lobatto
