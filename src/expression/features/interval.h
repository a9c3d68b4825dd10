// Interval arithmetic on the operations of users' expressions. Bounds are not rounded outwards: they only steer a
// search, and need not be rigorous in the last bit.
#pragma once

#include "kernels/expression.h"

namespace lobatto {

/// Both ends are NaN if the operation is undefined throughout.
struct Interval {
  double low = 0;
  double high = 0;

  double width() const { return high - low; }
  double middle() const { return low / 2 + high / 2; }
};

Interval hull(const Interval& a, const Interval& b);

/// Bounds on the values of an operation that takes one argument, or two. A comparison that may go either way gives 0
/// to 1.
Interval enclose(const kernels::Instruction& instruction, const Interval& a);
Interval enclose(kernels::Operation operation, const Interval& a, const Interval& b);

/// Bounds on floor(a / b). Where that is constant, mod(a, b) is smooth.
Interval cycles_of(const Interval& a, const Interval& b);

/// Whether the interval contains `offset` plus a multiple of `period`.
bool contains_multiple(const Interval& range, double period, double offset);

}  // namespace lobatto
