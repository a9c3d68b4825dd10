// lobatto-hiprtc FOLDER LIBRARY...: loads the libraries, of which the last is hiprtc, and compiles the request in
// FOLDER. It uses neither MPI nor a GPU.
#include <dlfcn.h>
#include <sys/prctl.h>
#include <sys/resource.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <span>
#include <utility>

#include "backends/gpu/hiprtc_process/files.h"
#include "backends/gpu/rtc_calls.h"
#include "base/file_contents.h"

namespace {

using namespace lobatto;
using namespace lobatto::hiprtc_process;

/// It points into `request`.
RtcProgram program_in(const std::string& request) {
  const char* next = request.c_str();
  const auto take = [&] { return std::exchange(next, next + std::strlen(next) + 1); };
  RtcProgram program{take()};
  while (*next != '\0') program.options.push_back(take());
  for (take(); *next != '\0';) {
    program.header_names.push_back(take());
    program.header_texts.push_back(take());
  }
  return program;
}

/// The compiler recurses deeply. Its crash is reported by the rank, and needs no core file.
void set_limits() {
  constexpr rlim_t stack_bytes = rlim_t{64} << 20;
  rlimit stack{};
  getrlimit(RLIMIT_STACK, &stack);
  stack.rlim_cur = std::clamp(stack_bytes, stack.rlim_cur, stack.rlim_max);
  setrlimit(RLIMIT_STACK, &stack);
  const rlimit no_core_file{0, 0};
  setrlimit(RLIMIT_CORE, &no_core_file);
}

void* loaded(void* handle) {
  if (!handle) throw Absence(dlerror());
  return handle;
}

void serve(const std::filesystem::path& folder, std::span<char*> libraries) {
  void* library = nullptr;
  for (const char* path : libraries) library = loaded(dlopen(path, RTLD_LAZY));
  const RtcCalls calls = hiprtc_calls([&](const char* name) { return Symbol{name, loaded(dlsym(library, name))}; });
  std::ofstream(folder / ready_file).close();

  const std::string request = contents_of(folder / request_file);
  const RtcOutcome outcome = calls.run(program_in(request));
  std::ofstream draft(folder / "draft", std::ios::binary);
  draft << outcome.status << '\n' << (outcome.status == 0 ? outcome.binary : outcome.log);
  draft.close();
  if (!draft) throw std::runtime_error("cannot write in " + folder.string());
  std::filesystem::rename(folder / "draft", folder / outcome_file);
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 3) return 2;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  set_limits();
  try {
    serve(argv[1], std::span(argv, argc).subspan(2));
  } catch (const std::exception& failure) {
    std::fputs(failure.what(), stderr);
    return 1;
  }
  return 0;
}
