#pragma once

#include <cstdint>
#include <span>

#include "expression/expression.h"

namespace lobatto {

/// Whether the expression varies in space and has an operation that can make a step, such as a comparison, abs or tanh.
bool may_jump_in_space(const Expression& expression);

/// A hash of the branches that the expressions take at a point: the outcome of each comparison, and the side of each
/// other function's step. Only branches that depend on position, and not on the temperature, count.
std::uint64_t branches_at(std::span<const Expression> expressions, const Point& at, double time, double temperature);

}  // namespace lobatto
