#pragma once

#include "expression/expression.h"
#include "expression/features/interval.h"
#include "mesh/geometry/geometry.h"

namespace lobatto {

/// What a formula may do in a box, by interval arithmetic.
struct BoxEnclosure {
  Interval range{};
  double swing = 0;  ///< the change across the box at the steepest slope
  /// The largest swing of a function's argument, in that function's own scale, such as a radian. A Gauss rule resolves
  /// a steepness of about its number of points.
  double steepness = 0;
  bool has_kink = false;
  bool has_jump = false;

  bool is_rough(double most_steepness) const { return has_kink || has_jump || steepness > most_steepness; }
};

/// A formula as a function of position alone. Each given field is at the middle of its range.
struct SpatialFormula {
  const Expression* expression = nullptr;
  double time = 0;
  double temperature = 0;

  double operator()(const Point& at) const { return expression->roughly(at, time, temperature); }
  BoxEnclosure over(const BoundingBox& box) const;
};

/// False for a constant, and for a polynomial of low degree in x, y and z, which no box could show to be rough.
bool may_be_rough(const Expression& expression);

}  // namespace lobatto
