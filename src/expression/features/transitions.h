// Where a coefficient changes quickly with the temperature.
#pragma once

#include "expression/features/sweep.h"

namespace lobatto {

/// Ascending temperatures between which the coefficient is smooth, and is resolved by a few samples. The search starts
/// from the middle of the range of T.
std::vector<double> temperature_knots(const Expression& coefficient, const VariableRanges& ranges);

/// A range of T over which a coefficient rises or falls by 5% or more, and far faster than on either side; or a jump.
struct Transition {
  Interval range;
  bool rises = false;
};

/// The narrowest few transitions of the coefficients, ascending and disjoint.
std::vector<Transition> transitions_of(std::span<const Expression> coefficients, const VariableRanges& ranges);

/// The central range of each of the coefficient's peaks and troughs. A peak or trough is a rise beside a fall.
std::vector<Interval> peaks_of(const Expression& coefficient, const VariableRanges& ranges);

}  // namespace lobatto
