#pragma once

#include "kernels/expression.h"

namespace lobatto::kernels {

/// Ascending numbers, stored as the first column of a table expression.
class NumberList {
 public:
  LOBATTO_HD explicit NumberList(const Instruction* code)
      : rows_(code + 2), size_(code->operation == Operation::constant ? 0 : code[1].argument) {}

  LOBATTO_HD int size() const { return size_; }
  LOBATTO_HD double operator[](int i) const { return rows_[2 * i].number; }

  LOBATTO_HD int count_up_to(double bound) const {
    int low = 0;
    for (int high = size_; low < high;) {
      const int middle = (low + high) / 2;
      (*this)[middle] <= bound ? low = middle + 1 : high = middle;
    }
    return low;
  }

 private:
  const Instruction* rows_;
  int size_;
};

/// The integral of f from `from` up to `to`, to about ten digits. Between two knots, f must hide nothing from five
/// samples; it may still bend or jump there, which halving finds.
template <class Function>
LOBATTO_HD double integral_between(const Function& f, double from, double to, const NumberList& knots) {
  constexpr double inner = 0.17267316464601142810;  // of the five-point Gauss-Lobatto rule on [0, 1]
  constexpr double nudge = 1e-9;                    // so that a jump at a knot is read from the right side
  const double shortest = 1e-13 * (to - from) + 1e-15 * larger(fabs(from), fabs(to));
  int halvings_left = 1000;
  double sum = 0;
  double length = to - from;
  for (int next = knots.count_up_to(from); from < to;) {
    const double end = smaller(smaller(from + length, to), next < knots.size() ? knots[next] : to);
    const double width = end - from;
    const double ends = f(from + nudge * width) + f(end - nudge * width);
    const double middle = f(from + width / 2);
    const double mean =
        ends / 20 + 49.0 / 180 * (f(from + inner * width) + f(end - inner * width)) + 16.0 / 45 * middle;
    const double by_simpson = (ends + 4 * middle) / 6;
    if (fabs(mean - by_simpson) > 1e-4 * fabs(mean) && width > 2 * shortest && halvings_left-- > 0) {
      length = width / 2;
      continue;
    }
    sum += width * mean;
    length *= 2;
    from = end;
    if (next < knots.size() && end == knots[next]) ++next;
  }
  return sum;
}

}  // namespace lobatto::kernels
