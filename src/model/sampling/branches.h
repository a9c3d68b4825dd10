#pragma once

#include <cstdint>
#include <span>

#include "expression/expression.h"

namespace lobatto {

/// Whether it varies in space by way of something that can make a step, such as a comparison, abs or tanh.
bool may_jump_in_space(const Expression& expression);

/// A hash of the branches that the expressions take at a point: the outcomes of their comparisons, and the side of any
/// other function's step. Only those that depend on the place, and not on the temperature, count.
std::uint64_t branches_at(std::span<const Expression> expressions, const Point& at, double time, double temperature);

}  // namespace lobatto
