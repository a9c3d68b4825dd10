#pragma once

#include <mutex>
#include <string>

#include "backends/gpu/rtc.h"

namespace lobatto {

/// hiprtc compiles one program at a time in a process, so this starts a process for each. A crash of the compiler is
/// then a KernelFailure like any other. Where no such process can run, it compiles in this one.
class HiprtcToolchain final : public RtcToolchain {
 public:
  using RtcToolchain::RtcToolchain;

  std::string notice() const override;

 private:
  RtcOutcome run(const RtcProgram& program) const override;

  mutable std::mutex obstacle_mutex_;
  mutable std::string obstacle_;  ///< why a process could not compile, once one could not
};

}  // namespace lobatto
