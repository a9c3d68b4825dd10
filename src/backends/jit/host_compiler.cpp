#include "backends/jit/host_compiler.h"

#include <dlfcn.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <system_error>

#include "backends/jit/kernel_failure.h"
#include "base/file_contents.h"
#include "base/process.h"

namespace lobatto {
namespace {

namespace fs = std::filesystem;

KernelFailure system_failure(std::string_view what) {
  const int code = errno;
  return KernelFailure{fmt::format("{}: {}", what, std::generic_category().message(code))};
}

class TemporaryFolder {
 public:
  TemporaryFolder() {
    std::error_code error;
    const fs::path parent = fs::temp_directory_path(error);
    std::string name = (error ? "/tmp" : fs::absolute(parent)) / "lobatto-XXXXXX";
    if (!mkdtemp(name.data())) throw system_failure("cannot create " + name);
    path_ = name;
  }
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
  }

  const fs::path& path() const { return path_; }

  void write(const fs::path& name, std::string_view text) const {
    std::error_code ignored;  // the write fails too
    fs::create_directories((path_ / name).parent_path(), ignored);
    if (!(std::ofstream(path_ / name, std::ios::binary) << text << std::flush))
      throw system_failure("cannot write in " + path_.string());
  }

 private:
  fs::path path_;
};

/// This process's environment, but with messages in English, since we look for "error" in them.
std::vector<std::string> child_environment() {
  std::vector<std::string> variables{"LC_ALL=C"};
  for (char** variable = environ; *variable; ++variable)
    if (!std::string_view(*variable).starts_with("LC_ALL=")) variables.emplace_back(*variable);
  return variables;
}

/// Runs a command in `folder`, with its output in the file "log" there, and returns its exit status.
int run_in(const fs::path& folder, const std::vector<std::string>& command) {
  try {
    return wait_for_process(start_process(command, folder, "log", child_environment()));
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
  const int status = run_in(folder.path(), command);
  std::string binary = contents_of(folder.path() / "kernel.so");
  if (status == 0 && !binary.empty()) return binary;
  const std::string log = contents_of(folder.path() / "log");
  throw KernelFailure(
      fmt::format("{} failed: {}", command.front(), log.empty() ? "it gave no reason" : first_error(log)));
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
