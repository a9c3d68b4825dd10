// What the solution says of a spot. The exact flux is continuous across faces, and meets the loads on outer ones. At a
// singularity that the loads excite, polynomials miss that by a good part of the flux, however small the cells are.
#pragma once

#include "estimate/singular/conditions.h"
#include "estimate/singular/neighbourhood.h"

namespace lobatto {

/// The largest misses on the faces at a spot, as fractions of the flux there.
struct Imbalance {
  double at_spot = 0;
  double at_far_ends = 0;  ///< of the same faces
};

/// A flux that is below `noise` times the modulus over the cell's size counts as 0. `cells` are this rank's at the
/// spot. Collective.
Imbalance imbalance_at(const Spot& spot, std::span<const TouchingCell> cells, const Conditions& conditions,
                       double noise);

/// The error that the solver's tolerance may leave in the unknown. Collective.
double noise_of(const Equation& equation);

}  // namespace lobatto
