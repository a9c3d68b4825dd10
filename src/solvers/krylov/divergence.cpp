#include "solvers/krylov/divergence.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace lobatto {

DivergenceWatch::Trend DivergenceWatch::observe(double norm) {
  // Where coefficients differ hugely, a few iterations can put a far larger residual into the strong rows.
  constexpr int longest_spike = 10;
  constexpr int cycles_between_tests = 10;
  constexpr int fewest_allowed = 10000;  // a low limit must not make a slow solve look hopeless
  ++iterations_;
  if (norm > divergent_growth * reference_ && ++iterations_too_high_ > longest_spike) return Trend::growing;

  // A restarted method converges at about the same rate in each cycle. It has stagnated if at that rate all the
  // iterations that it is allowed would not even halve the residual.
  if (cycle_ == 0 || iterations_ % cycle_ != 0 || iterations_ / cycle_ % cycles_between_tests != 0)
    return Trend::hopeful;
  const double earlier = std::exchange(earlier_norm_, norm);
  if (earlier == 0) return Trend::hopeful;
  const double halvings_a_cycle = std::log2(earlier / norm) / cycles_between_tests;
  return halvings_a_cycle * std::max(max_iterations_, fewest_allowed) < cycle_ ? Trend::stagnant : Trend::hopeful;
}

}  // namespace lobatto
