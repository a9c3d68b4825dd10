// What the solution says of a spot. The exact flux is continuous across faces, and meets the loads on outer ones. At a
// singularity that the loads excite, polynomials miss that by a good part of the flux, however small the cells are.
#pragma once

#include <algorithm>

#include "estimate/singular/conditions.h"
#include "estimate/singular/neighbourhood.h"

namespace lobatto {

/// The largest misses on the faces at a spot, as fractions of the flux there.
struct Imbalance {
  double at_spot = 0;
  double at_far_ends = 0;  ///< of the same faces
  double load = 0;         ///< no fraction, but the largest flux through the centre of a loaded face there
};

/// What the solver's tolerance and rounding may leave in the unknown.
struct Noise {
  double of_solver = 0;
  double of_rounding = 0;
  double reach = 0;  ///< the solver's error is smooth: it does not change within a shorter length, however small a cell

  double in_gradient(double cell_size) const {
    return of_solver / std::max(cell_size, reach) + of_rounding / cell_size;
  }
};

/// A flux that the noise explains counts as 0. `cells` are this rank's at the spot. Collective.
Imbalance imbalance_at(const Spot& spot, std::span<const TouchingCell> cells, const Conditions& conditions,
                       const Noise& noise);

/// The largest size of the flux at a spot. `cells` are this rank's there. Collective.
double flux_at(std::span<const TouchingCell> cells, const Equation& equation);

/// Collective.
Noise noise_of(const Equation& equation);

}  // namespace lobatto
