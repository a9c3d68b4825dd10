#pragma once

#include <fmt/core.h>

#include <string>

#include "base/stop_reason.h"
#include "model/case/case.h"

namespace lobatto {

/// The two halves of an error message.
struct Explanation {
  std::string cause;
  std::string remedy;
};

/// Ends an analysis that has found no answer, though the input may be valid. The run still writes its summary and the
/// steps so far. Thrown on every rank.
class NoAnswer : public Error {
 public:
  NoAnswer(StopReason reason, const Place& place, const Explanation& why)
      : Error(ExitStatus::not_converged, place, why.cause, why.remedy), reason_(reason) {}
  /// The message points at the case's `time` in a transient analysis, and otherwise at its `solver`.
  NoAnswer(StopReason reason, const Case& input, const Explanation& why)
      : NoAnswer(reason, input.study.has_time ? input.time.place : input.solver_place, why) {}

  StopReason reason() const { return reason_; }

 private:
  StopReason reason_;
};

/// The start of a cause, such as "at t = 2, ". Empty unless the analysis is transient.
inline std::string at_time(const Case& input, double time) {
  return input.study.has_time ? fmt::format("at t = {:.6g}, ", time) : "";
}

}  // namespace lobatto
