#include "base/stop_reason.h"

namespace lobatto {

std::string_view name_of(StopReason reason) {
  switch (reason) {
    case StopReason::none: break;
    case StopReason::rtol: return "rtol";
    case StopReason::round_off: return "round-off";
    case StopReason::max_iterations: return "max_iterations";
    case StopReason::divergence: return "divergence";
    case StopReason::stagnation: return "stagnation";
    case StopReason::breakdown: return "breakdown";
    case StopReason::cancellation: return "cancellation";
    case StopReason::no_buckling: return "no_buckling";
    case StopReason::not_finite: return "not_finite";
    case StopReason::newton_iterations: return "newton_iterations";
    case StopReason::line_search: return "line_search";
    case StopReason::step_size: return "step_size";
    case StopReason::below_absolute_zero: return "below_absolute_zero";
    case StopReason::unstable: return "unstable";
  }
  return "";
}

std::optional<StopReason> stop_reason_named(std::string_view name) {
  for (int i = 0; i <= static_cast<int>(StopReason::no_buckling); ++i)
    if (name_of(static_cast<StopReason>(i)) == name) return static_cast<StopReason>(i);
  return std::nullopt;
}

}  // namespace lobatto
