// TR-BDF2 (Hosea and Shampine, 1996) and Alexander's two-stage SDIRK. Both are L-stable and of second order, and their
// stages all have one matrix.
#pragma once

#include <array>
#include <numbers>

namespace lobatto {

/// The diagonal of both tableaus.
inline constexpr double own_weight = 1 - std::numbers::sqrt2 / 2;

/// Weights are for the rates at the start of a step, at its inner stage and at its end.
struct Tableau {
  double inner_time;
  double inner_weight;  ///< of the first rate, in the inner stage
  std::array<double, 3> weights;
  std::array<double, 3> error_weights;
  int error_filters;  ///< how often the estimate is damped as a stage would damp it
};

/// Its stages are of second order too, but it needs the rate at the start.
inline constexpr Tableau tr_bdf2{2 * own_weight,
                                 own_weight,
                                 {std::numbers::sqrt2 / 4, std::numbers::sqrt2 / 4, own_weight},
                                 {(std::numbers::sqrt2 - 1) / 3, -1.0 / 3, 2 * own_weight / 3},
                                 1};

/// Its estimate is the second divided difference of the rates, with the factor that makes it the true error for a
/// linear system. The first rate has not been damped by any step, so the estimate needs two filters.
inline constexpr Tableau sdirk{own_weight,
                               0,
                               {0, 1 - own_weight, own_weight},
                               {0.138 / own_weight, -0.138 / own_weight / (1 - own_weight), 0.138 / (1 - own_weight)},
                               2};

}  // namespace lobatto
