#pragma once

#include <functional>
#include <span>

#include "mesh/geometry/geometry.h"

namespace lobatto {

struct Peak {
  Point at{};
  double height = 0;
};

/// A function on a part of the cube [0, 1]^3, of which only values are known.
struct Terrain {
  std::function<void(std::span<const Point> points, std::span<double> heights)> heights;
  BoundingBox box;  ///< an axis along which it has no width is held fixed
  /// The heights are those of a norm, or their negatives; so their squares are smooth where they have a cusp at 0.
  bool is_norm = false;
  double negligible = 0;  ///< a gain that is not worth another step
};

/// The local maximum above `start`, by Newton's method in a trust region, with derivatives from differences. It asks
/// for no point outside the box. `spacing` is that of the first differences, and `reach` bounds the first step.
Peak climb(const Terrain& terrain, const Point& start, double spacing, double reach);

}  // namespace lobatto
