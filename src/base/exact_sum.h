#pragma once

namespace lobatto {

/// A sum as the nearest double, and what that leaves out.
struct ExactSum {
  double rounded;
  double remainder;
};

/// Knuth's two-sum.
inline ExactSum exact_sum(double a, double b) {
  const double rounded = a + b;
  const double part_of_b = rounded - a;
  return {rounded, (a - (rounded - part_of_b)) + (b - part_of_b)};
}

}  // namespace lobatto
