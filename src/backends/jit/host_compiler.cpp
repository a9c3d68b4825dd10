#include "backends/jit/host_compiler.h"

#include <dlfcn.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <system_error>

#include "backends/jit/kernel_failure.h"
#include "backends/jit/temporary_folder.h"
#include "base/file_contents.h"
#include "base/process.h"

namespace lobatto {
namespace {

/// Runs a command in `folder`, with its output in the file "log" there, and returns its exit status.
int run_in(const TemporaryFolder& folder, const std::vector<std::string>& command) {
  try {
    return wait_for_process(start_process(command, folder.path(), "log", folder.compiler_variables()));
  } catch (const std::system_error& failure) {
    throw KernelFailure{failure.what()};
  }
}

}  // namespace

std::string compile_library(std::vector<std::string> command, const std::string& source,
                            std::span<const KernelFile> headers) {
  const TemporaryFolder folder;
  for (const KernelFile& header : headers) folder.write(header.name, header.text);
  folder.write("kernel.cpp", source);
  // Otherwise the loader would merge inline data of the same name from different libraries.
  folder.write("exports", "{ local: _Z*; };\n");
  command.insert(command.end(), {"-shared", "-fPIC", "-fno-semantic-interposition", "-pipe", "-I.", "kernel.cpp",
                                 "-Wl,--version-script=exports", "-o", "kernel.so"});
  const int status = run_in(folder, command);
  std::string binary = contents_of(folder.path() / "kernel.so");
  if (status == 0 && !binary.empty()) return binary;
  const std::string log = contents_of(folder.path() / "log");
  throw KernelFailure(fmt::format("{} failed: {}", command.front(), first_error(log)));
}

void* load_library(const std::string& binary) {
  // The file stays open: the loader knows libraries by path, and would take the next one with this number for this.
  const int file = memfd_create("lobatto-kernel", MFD_CLOEXEC);
  if (file < 0) throw system_failure("cannot hold a compiled kernel");
  const std::string path = fmt::format("/proc/self/fd/{}", file);
  const bool written = write(file, binary.data(), binary.size()) == static_cast<ssize_t>(binary.size());
  if (void* library = written ? dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL) : nullptr) return library;
  close(file);
  throw KernelFailure(fmt::format("cannot load a compiled kernel: {}", written ? dlerror() : "out of memory"));
}

}  // namespace lobatto
