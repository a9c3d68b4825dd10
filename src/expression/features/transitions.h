// Where a coefficient changes quickly with the temperature.
#pragma once

#include "expression/features/sweep.h"

namespace lobatto {

/// Ascending temperatures between which the coefficient is smooth, and hides nothing from a few samples. The search
/// starts from the middle of the range of T.
std::vector<double> temperature_knots(const Expression& coefficient, const VariableRanges& ranges);

/// A range of T over which a coefficient rises or falls by 5% or more, and far faster than on either side; or a jump.
struct Transition {
  Interval range;
  bool rises = false;
};

/// The steepest few, ascending and apart.
std::vector<Transition> transitions_of(std::span<const Expression> coefficients, const VariableRanges& ranges);

/// The middles of its peaks and troughs, each of which is a rise beside a fall.
std::vector<Interval> peaks_of(const Expression& coefficient, const VariableRanges& ranges);

}  // namespace lobatto
