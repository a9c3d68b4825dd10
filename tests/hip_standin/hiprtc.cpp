// Compiles kernels for the host, with prelude.h.
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <deque>
#include <fstream>
#include <string>
#include <vector>

#include "backends/jit/host_compiler.h"
#include "backends/jit/kernel_failure.h"
#include "hip_standin/hip_api.h"
#include "hip_standin/image.h"
#include "hip_standin/switches.h"

/// What a hiprtcProgram points to.
struct _hiprtcProgram {
  std::string source;
  std::deque<std::string> strings;  // what `headers` point to
  std::vector<lobatto::KernelFile> headers;
  std::string log;
  std::string image;
};

namespace {

constexpr std::size_t nowhere = std::string::npos;

std::size_t closing_bracket(const std::string& text, std::size_t opening) {
  std::size_t at = opening;
  for (int depth = 1; depth > 0;) {
    at = text.find_first_of("()", at + 1);
    depth += text.at(at) == '(' ? 1 : -1;
  }
  return at;
}

/// Turns each `__global__ void __launch_bounds__(N) NAME(` into a function, and exports a standin::Kernel for it.
void describe_kernels(std::string& text) {
  for (std::size_t at = 0; (at = text.find("__global__", at)) != nowhere;) {
    const std::size_t opening = text.find('(', at), closing = closing_bracket(text, opening);
    const std::string bound = text.substr(opening, closing + 1 - opening);
    const std::size_t start = text.find_first_not_of(" \n", closing + 1);
    const std::string name = text.substr(start, text.find_first_of(" \n(", start) - start);
    text.replace(at, closing + 1 - at, "void ");
    text += fmt::format(
        "\nextern \"C\" const standin::Kernel standin_kernel_{0} = standin::Caller<{0}>::describe{1};\n", name, bound);
  }
}

/// Makes `extern __shared__ TYPE NAME[]` point to the block's memory. One block runs at a time, so any other shared
/// variable is a static one.
void place_shared_memory(std::string& text) {
  const std::string dynamic = "extern __shared__", fixed = "__shared__";
  for (std::size_t at = 0; (at = text.find(dynamic, at)) != nowhere;) {
    const std::size_t brackets = text.find("[]", at), name = text.rfind(' ', brackets);
    const std::string type = text.substr(at + dynamic.size(), name - at - dynamic.size());
    text.replace(at, brackets + 2 - at,
                 fmt::format("auto* {} = static_cast<{}*>(::standin::running.shared)",
                             text.substr(name, brackets - name), type));
  }
  for (std::size_t at = 0; (at = text.find(fixed, at)) != nowhere;) text.replace(at, fixed.size(), "static");
}

std::string compile(const _hiprtcProgram& program, const std::vector<std::string>& options) {
  if (standin::is_named_in("HIP_STANDIN_FAIL_COMPILE", program.source))
    throw lobatto::KernelFailure("error: HIP_STANDIN_FAIL_COMPILE names this source");
  std::vector<std::string> preprocess{STANDIN_CXX, "-E", "-nostdinc", "-std=c++17", "-include", STANDIN_PRELUDE};
  std::copy_if(options.begin(), options.end(), std::back_inserter(preprocess),
               [](const std::string& option) { return option.starts_with("-D"); });
  std::string text = lobatto::compile_library(preprocess, program.source, program.headers);
  describe_kernels(text);
  place_shared_memory(text);
  // Unrolling would take far longer than it saves.
  for (std::size_t at = 0; (at = text.find("#pragma GCC unroll", at)) != nowhere;) text.replace(at, 2, "//");
  return lobatto::compile_library({STANDIN_CXX, "-std=c++17", "-O1", "-w", "-fno-math-errno", "-fno-exceptions"}, text,
                                  {});
}

/// What the switches ask to happen to a compilation, other than an error in its source.
void meddle(const std::string& source) {
  if (const char* log = std::getenv("HIP_STANDIN_COMPILE_LOG"))
    std::ofstream(log, std::ios::app) << fmt::format("{} {}\n", getpid(), getppid());
  if (standin::is_named_in("HIP_STANDIN_CRASH_COMPILE", source)) std::abort();
  if (standin::is_named_in("HIP_STANDIN_SIGNAL_COMPILE", source))
    for (const int signal : {SIGUSR1, SIGTERM}) kill(getpid(), signal);
}

hiprtcResult put_size(const std::string& bytes, std::size_t* size) {
  *size = bytes.size();
  return HIPRTC_SUCCESS;
}

hiprtcResult put_bytes(const std::string& bytes, char* to) {
  std::copy(bytes.begin(), bytes.end(), to);
  return HIPRTC_SUCCESS;
}

}  // namespace

hiprtcResult hiprtcCreateProgram(hiprtcProgram* program, const char* source, const char* /*name*/, int header_count,
                                 const char** texts, const char** names) {
  *program = new _hiprtcProgram;
  (*program)->source = source;
  const auto keep = [&](const char* text) { return (*program)->strings.emplace_back(text).c_str(); };
  for (int i = 0; i < header_count; ++i) (*program)->headers.push_back({keep(names[i]), keep(texts[i])});
  return HIPRTC_SUCCESS;
}

hiprtcResult hiprtcDestroyProgram(hiprtcProgram* program) {
  delete *program;
  return HIPRTC_SUCCESS;
}

hiprtcResult hiprtcCompileProgram(hiprtcProgram program, int option_count, const char** options) {
  meddle(program->source);
  if (standin::is_named_in("HIP_STANDIN_MUTE_COMPILE", program->source)) return HIPRTC_ERROR_COMPILATION;
  try {
    program->image = standin::Image{program->source, compile(*program, {options, options + option_count})}.bytes();
    return HIPRTC_SUCCESS;
  } catch (const std::exception& failure) {
    program->log = failure.what();
    return HIPRTC_ERROR_COMPILATION;
  }
}

hiprtcResult hiprtcGetProgramLogSize(hiprtcProgram program, std::size_t* size) { return put_size(program->log, size); }
hiprtcResult hiprtcGetProgramLog(hiprtcProgram program, char* log) { return put_bytes(program->log, log); }
hiprtcResult hiprtcGetCodeSize(hiprtcProgram program, std::size_t* size) { return put_size(program->image, size); }
hiprtcResult hiprtcGetCode(hiprtcProgram program, char* code) { return put_bytes(program->image, code); }
