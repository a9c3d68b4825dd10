#pragma once

#include <string>
#include <vector>

#include "backends/gpu/library.h"
#include "backends/gpu/rtc_calls.h"
#include "backends/jit/compiler.h"

namespace lobatto {

/// A vendor's run-time compiler: NVRTC or hiprtc.
struct Rtc : RtcCalls {
  Library library;
};

/// Compiles in this process, on the calling thread.
class RtcToolchain : public Toolchain {
 public:
  /// `options` are the vendor's own; the language and LOBATTO_GPU are added here.
  RtcToolchain(Rtc rtc, std::vector<std::string> options);

  std::string identity() const final;
  std::string compile(const std::string& source) const final;

 protected:
  const Rtc& rtc() const { return rtc_; }
  virtual RtcOutcome run(const RtcProgram& program) const { return rtc_.run(program); }

 private:
  Rtc rtc_;
  std::vector<std::string> options_;
};

}  // namespace lobatto
