#include "backends/cpu/host_toolchain.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include <cstdlib>
#include <fstream>
#include <map>
#include <vector>

#include "backends/jit/disk_cache.h"
#include "backends/jit/host_compiler.h"
#include "base/process.h"

namespace lobatto {
namespace {

std::vector<std::string> command_for(const std::filesystem::path& compiler) {
  std::vector<std::string> command{compiler, "-std=c++17", "-O3", "-ffp-contract=fast", "-fno-math-errno"};
  // Otherwise g++ copies a line of packs through memory each time, which halves a kernel's speed. clang ignores it.
  command.emplace_back("--param=sra-max-scalarization-size-Ospeed=65536");
  // Leaves the special functions out of libstdc++'s <math.h>. Reading them takes a fifth of a small kernel's time.
  command.emplace_back("-D_GLIBCXX_BITS_SPECFUN_H");
  command.emplace_back("-DLOBATTO_FLATTENED");  // see kernels/base.h
#ifdef __x86_64__
  // These processors reorder instructions themselves, and g++ 13 takes up to 7 s to schedule one kernel for a Xeon.
  command.insert(command.end(), {"-march=native", "-mprefer-vector-width=512", "-fno-schedule-insns2"});
#else
  command.emplace_back("-mcpu=native");
#endif
  return command;
}

/// What "native" means here: the lines of the first processor's description that tell its model and instructions.
std::string cpu_features() {
  std::ifstream description("/proc/cpuinfo");
  std::string features;
  for (std::string line; std::getline(description, line) && !line.empty();)
    for (const char* name : {"vendor_id", "cpu family", "model\t", "flags", "Features", "CPU ", "cpu\t", "isa"})
      if (line.starts_with(name)) features += line + '\n';
  return features;
}

class HostToolchain final : public Toolchain {
 public:
  explicit HostToolchain(const std::filesystem::path& compiler) : command_(command_for(compiler)) {}

  std::string identity() const override { return cpu_features() + identity_of(command_.front(), command_); }

  std::string compile(const std::string& source) const override {
    return compile_library(command_, source, included_files(source));
  }

 private:
  std::vector<std::string> command_;
};

std::filesystem::path find_compiler() {
  if (const char* chosen = std::getenv("LOBATTO_CXX")) return find_program(chosen);
  for (const char* name : {"g++", "clang++", "c++"})
    if (auto compiler = find_program(name); !compiler.empty()) return compiler;
  return {};
}

}  // namespace

std::unique_ptr<Toolchain> make_host_toolchain() {
  const auto compiler = find_compiler();
  return compiler.empty() ? nullptr : std::make_unique<HostToolchain>(compiler);
}

std::string host_compiler() { return find_compiler(); }

int host_vector_bytes() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512f")) return 64;
  if (__builtin_cpu_supports("avx")) return 32;
#endif
  return 16;
}

void* host_function(const Build& build, const std::string& name) {
  if (build.failure) throw KernelFailure(*build.failure);
  static std::map<std::string, void*> libraries;
  void*& library = libraries[build.key];
  if (!library) library = load_library(build.binary);
  if (void* function = dlsym(library, name.c_str())) return function;
  throw KernelFailure(fmt::format("the compiled kernel has no function '{}'", name));
}

}  // namespace lobatto
