#pragma once

#include <span>

#include "expression/expression.h"

namespace lobatto {

/// values[i] = expression(points[i]), to the bit. It is several times as fast as a loop, since each instruction is
/// decoded once for many points, as long as they take the same branches.
void evaluate_at(const Expression& expression, std::span<const Point> points, std::span<double> values);

}  // namespace lobatto
