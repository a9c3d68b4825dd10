#pragma once

#include <utility>
#include <vector>

#include "base/exact_sum.h"
#include "problem/results/field.h"

namespace lobatto {

/// Nodal temperatures on the host, with the digits of the rise that adding the datum would lose.
struct Temperatures {
  Temperatures() = default;
  /// `rise_remainder` may be empty.
  Temperatures(double datum, std::vector<double> rise, std::vector<double> rise_remainder = {})
      : values(std::move(rise)), remainders(std::move(rise_remainder)) {
    if (datum == 0) return;
    remainders.resize(values.size());
    for (std::size_t node = 0; node < values.size(); ++node) {
      const ExactSum sum = exact_sum(datum, values[node]);
      values[node] = sum.rounded;
      remainders[node] += sum.remainder;
    }
  }

  NodalValues on(const Space& space, double time = 0) const { return {&space, values, 1, time, nullptr, remainders}; }

  std::vector<double> values;
  std::vector<double> remainders;
};

}  // namespace lobatto
