#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "backends/gpu/library.h"
#include "backends/jit/compiler.h"

namespace lobatto {

/// A vendor's run-time compiler: NVRTC or hiprtc.
struct Rtc {
  Library library;
  /// (program, source, its name, number of headers, their texts, their names)
  Entry<void**, const char*, const char*, int, const char**, const char**> create;
  Entry<void**> destroy;
  Entry<void*, int, const char**> compile;
  Entry<void*, std::size_t*> log_size, binary_size;
  Entry<void*, char*> log, binary;
  bool is_thread_safe = true;
};

class RtcToolchain final : public Toolchain {
 public:
  /// `options` are the vendor's own; the language and LOBATTO_GPU are added here.
  RtcToolchain(const Rtc& rtc, std::vector<std::string> options);

  std::string identity() const override;
  std::string compile(const std::string& source) const override;

 private:
  Rtc rtc_;
  std::vector<std::string> options_;
};

}  // namespace lobatto
