#pragma once

#include <memory>

#include "operators/dofs.h"

namespace lobatto {

/// The integral of |u|² + |curl u|² over the unit cube, for u = (-y, x, 0).
inline constexpr double swirl_energy = 14.0 / 3;

/// The field u = (-y, x, 0) on an edge space of straight cells. It is exact, except at degree 1 on hexahedra that are
/// not affine. Collective.
Array<double> swirl_on(const std::shared_ptr<Dofs>& edges);

}  // namespace lobatto
