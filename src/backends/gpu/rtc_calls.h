// The calls that compile one program with NVRTC or hiprtc. The hiprtc process is built from this too, so it needs no
// other source file.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "backends/gpu/library.h"

namespace lobatto {

struct RtcProgram {
  const char* source = nullptr;
  std::vector<const char*> options{}, header_names{}, header_texts{};
};

struct RtcOutcome {
  int status = 0;
  std::string binary{};  ///< empty if it failed
  std::string log{};
};

struct RtcCalls {
  /// (program, source, its name, number of headers, their texts, their names)
  Entry<void**, const char*, const char*, int, const char**, const char**> create;
  Entry<void**> destroy;
  Entry<void*, int, const char**> compile;
  Entry<void*, std::size_t*> log_size, binary_size;
  Entry<void*, char*> log, binary;

  RtcOutcome run(RtcProgram input) const {
    void* program = nullptr;
    RtcOutcome outcome{create(&program, input.source, "kernel.cu", static_cast<int>(input.header_names.size()),
                              input.header_texts.data(), input.header_names.data())};
    if (outcome.status != 0) return outcome;
    const auto fetch = [&](const Entry<void*, std::size_t*>& size_of, const Entry<void*, char*>& get) {
      std::size_t size = 0;
      if (size_of(program, &size) != 0 || size == 0) return std::string();
      std::string bytes(size, '\0');
      return get(program, bytes.data()) == 0 ? bytes : std::string();
    };
    outcome.status = compile(program, static_cast<int>(input.options.size()), input.options.data());
    if (outcome.status == 0) outcome.binary = fetch(binary_size, binary);
    outcome.log = fetch(log_size, log);
    std::erase(outcome.log, '\0');
    destroy(&program);
    return outcome;
  }
};

/// `symbol` gives the Symbol of a name.
template <class Lookup>
RtcCalls hiprtc_calls(const Lookup& symbol) {
  return {.create = symbol("hiprtcCreateProgram"),
          .destroy = symbol("hiprtcDestroyProgram"),
          .compile = symbol("hiprtcCompileProgram"),
          .log_size = symbol("hiprtcGetProgramLogSize"),
          .binary_size = symbol("hiprtcGetCodeSize"),
          .log = symbol("hiprtcGetProgramLog"),
          .binary = symbol("hiprtcGetCode")};
}

}  // namespace lobatto
