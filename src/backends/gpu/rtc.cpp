#include "backends/gpu/rtc.h"

#include <fmt/core.h>

#include <utility>

#include "backends/jit/disk_cache.h"
#include "backends/jit/kernel_files.h"

namespace lobatto {

RtcToolchain::RtcToolchain(Rtc rtc, std::vector<std::string> options)
    : rtc_(std::move(rtc)), options_(std::move(options)) {
  options_.insert(options_.end(), {"-std=c++17", "-DLOBATTO_GPU"});
}

// The library's file tells versions apart; hiprtcVersion does not.
std::string RtcToolchain::identity() const { return identity_of(rtc_.library.file(), options_); }

std::string RtcToolchain::compile(const std::string& source) const {
  RtcProgram program{source.c_str()};
  for (const std::string& option : options_) program.options.push_back(option.c_str());
  for (const KernelFile& file : included_files(source)) {
    program.header_names.push_back(file.name);
    program.header_texts.push_back(file.text);
  }
  RtcOutcome outcome = run(program);
  if (!outcome.binary.empty()) return std::move(outcome.binary);
  throw KernelFailure(
      fmt::format("{} failed with status {}: {}", rtc_.compile.name, outcome.status, first_error(outcome.log)));
}

}  // namespace lobatto
