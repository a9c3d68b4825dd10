#include "backends/gpu/hiprtc_toolchain.h"

#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "backends/gpu/hip.h"
#include "backends/gpu/hiprtc_process/executable.h"
#include "backends/gpu/hiprtc_process/files.h"
#include "backends/jit/temporary_folder.h"
#include "base/file_contents.h"
#include "base/process.h"

namespace lobatto {
namespace {

/// The path of a copy in memory, which needs no file system that lets programs run. Throws std::system_error.
const std::string& hiprtc_executable() {
  static const std::string path = [] {
    const std::string_view bytes = hiprtc_process::executable();
    const int file = memfd_create("lobatto-hiprtc", MFD_CLOEXEC);
    if (file >= 0 && write(file, bytes.data(), bytes.size()) == std::ssize(bytes))
      return fmt::format("/proc/self/fd/{}", file);
    const int code = errno;
    close(file);
    throw std::system_error(code, std::generic_category(), "cannot hold its executable");
  }();
  return path;
}

std::string request_for(const RtcProgram& program) {
  std::string request;
  const auto add = [&](const char* text) { request.append(text).push_back('\0'); };
  add(program.source);
  for (const char* option : program.options) add(option);
  add("");
  for (std::size_t i = 0; i < program.header_names.size(); ++i) {
    add(program.header_names[i]);
    add(program.header_texts[i]);
  }
  return request;
}

/// Returns its process number. Throws std::system_error.
int start_hiprtc(const Library& hiprtc, const TemporaryFolder& folder) {
  std::vector<std::string> command{hiprtc_executable(), folder.path()};
  // The process must have the same libraries as this one, however they were found here.
  for (const char* companion : {hip::hsa_library, hip::comgr_library})
    if (const auto paths = Library::in_process(companion); !paths.empty()) command.push_back(paths.front());
  command.push_back(hiprtc.loaded_as());
  // What the user preloads, such as a profiler, is meant for the rank. But ROCm may need the rank's own C++ library.
  std::vector<std::string> variables = folder.compiler_variables();
  std::erase_if(variables, [](const std::string& variable) { return variable.starts_with("LD_PRELOAD="); });
  std::string& preload = variables.emplace_back("LD_PRELOAD=");
  for (const char* name : {"libstdc++.so", "libgcc_s.so"})
    for (const std::string& path : Library::in_process(name)) preload += path + ':';
  return start_process(command, ".", folder.path() / "log", variables);
}

/// How it ended, for a message.
std::string wait_for_hiprtc(int process) {
  try {
    const int status = wait_for_process(process);
    return status > 128 ? fmt::format("signal {}", status - 128) : fmt::format("status {}", status);
  } catch (const std::system_error&) {
    return "an unknown status";  // in a program that ignores SIGCHLD, the wait fails once the process has ended
  }
}

/// Throws std::system_error or Absence if the process did not get as far as compiling.
RtcOutcome compile_in_new_process(const Library& hiprtc, const RtcProgram& program) {
  const TemporaryFolder folder;
  folder.write(hiprtc_process::request_file, request_for(program));
  const std::string ending = wait_for_hiprtc(start_hiprtc(hiprtc, folder));
  const std::string printed = contents_of(folder.path() / "log");
  const std::string outcome = contents_of(folder.path() / hiprtc_process::outcome_file);
  if (outcome.empty()) {
    const std::string reason = printed.empty() ? ending : fmt::format("{}: {}", ending, first_error(printed));
    if (!std::filesystem::exists(folder.path() / hiprtc_process::ready_file)) throw Absence("it ended with " + reason);
    throw KernelFailure("hiprtc crashed with " + reason);
  }
  const int status = std::stoi(outcome);
  const std::string rest = outcome.substr(outcome.find('\n') + 1);
  return status == 0 ? RtcOutcome{status, rest, printed} : RtcOutcome{status, "", rest + '\n' + printed};
}

}  // namespace

std::string HiprtcToolchain::notice() const {
  const std::lock_guard lock(obstacle_mutex_);
  return obstacle_.empty()
             ? ""
             : fmt::format("each rank compiles one kernel at a time, since no process could run hiprtc ({})",
                           obstacle_);
}

RtcOutcome HiprtcToolchain::run(const RtcProgram& program) const {
  try {
    if (notice().empty()) return compile_in_new_process(rtc().library, program);
  } catch (const KernelFailure&) {
    throw;
  } catch (const std::runtime_error& obstacle) {
    const std::lock_guard lock(obstacle_mutex_);
    obstacle_ = obstacle.what();
  }
  // ROCm 5.2 can crash in LLVM's global options. Later versions take a lock of their own.
  static std::mutex one_at_a_time;
  const std::lock_guard lock(one_at_a_time);
  return RtcToolchain::run(program);
}

}  // namespace lobatto
