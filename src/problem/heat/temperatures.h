#pragma once

#include <span>
#include <vector>

#include "base/exact_sum.h"
#include "problem/results/field.h"

namespace lobatto {

/// Nodal temperatures on the host, with the digits of the rise that adding the datum would lose.
struct Temperatures {
  Temperatures() = default;
  /// `rise_remainder` may be empty.
  Temperatures(double datum, std::span<const double> rise, std::span<const double> rise_remainder = {}) {
    values.reserve(rise.size());
    remainders.reserve(rise.size());
    for (std::size_t node = 0; node < rise.size(); ++node) {
      const ExactSum sum = exact_sum(datum, rise[node]);
      values.push_back(sum.rounded);
      remainders.push_back(sum.remainder + (rise_remainder.empty() ? 0 : rise_remainder[node]));
    }
  }

  NodalValues on(const Space& space, double time = 0) const { return {&space, values, 1, time, nullptr, remainders}; }

  std::vector<double> values;
  std::vector<double> remainders;
};

}  // namespace lobatto
