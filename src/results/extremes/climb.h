#pragma once

#include <functional>
#include <span>

#include "mesh/geometry/geometry.h"

namespace lobatto {

struct Peak {
  Point at{};
  double height = 0;
};

/// A function to maximise on a box within the cube [0, 1]^3. Only its values, the heights, are known.
struct HeightFunction {
  std::function<void(std::span<const Point> points, std::span<double> heights)> heights;
  BoundingBox box;  ///< a coordinate in which the box has no width stays fixed
  /// The heights are a norm or its negative. They have a cusp at 0, so the search fits their squares, which are smooth.
  bool is_norm = false;
  double negligible = 0;  ///< a gain that is not worth another step
};

/// Finds the local maximum uphill of `start`, by Newton's method in a trust region, with finite differences. It
/// evaluates no point outside the box. `spacing` is that of the first differences, and `reach` bounds the first step.
Peak climb(const HeightFunction& function, const Point& start, double spacing, double reach);

}  // namespace lobatto
