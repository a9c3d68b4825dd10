#pragma once

#include <span>

#include "basis/basis.h"

namespace lobatto {

/// The Basis that takes an element's function from its values at `points` to those at the element's nodes. The points
/// must determine the function. On a tensor cell they are a lattice with x fastest.
Basis nodes_from_points(const Element& element, std::span<const Point> points);

}  // namespace lobatto
