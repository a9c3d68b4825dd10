#include "backends/cpu/host_toolchain.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include <map>
#include <utility>

#include "backends/jit/host_compiler.h"

namespace lobatto {
namespace {

class HostToolchain final : public Toolchain {
 public:
  explicit HostToolchain(HostCompiler compiler) : compiler_(std::move(compiler)) {}

  std::string identity() const override { return compiler_.identity(); }

  std::string compile(const std::string& source) const override {
    return compile_library(compiler_.command, source, included_files(source));
  }

 private:
  HostCompiler compiler_;
};

}  // namespace

std::unique_ptr<Toolchain> make_host_toolchain(const HostCompiler& compiler) {
  return compiler.command.empty() ? nullptr : std::make_unique<HostToolchain>(compiler);
}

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
