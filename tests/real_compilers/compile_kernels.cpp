// compile_kernels TARGET FOLDER SOURCE...: compiles each source with the vendor's own compiler, as lobatto would for a
// GPU such as gfx90a or sm_90, and writes FOLDER/STEM.bin or FOLDER/STEM.error. It needs no GPU. Under mpirun, the
// ranks share the work.
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <span>

#include "backends/gpu/cuda.h"
#include "backends/gpu/hip.h"
#include "base/environment.h"
#include "base/file_contents.h"

namespace {

using namespace lobatto;
namespace fs = std::filesystem;

constexpr int no_such_compiler = 77;

std::unique_ptr<Toolchain> toolchain_for(const std::string& target) {
  if (!target.starts_with("sm_")) return hip::toolchain(hip::find_rtc(hip::driver_library()), target);
  constexpr int any_version = 20;
  const int capability = std::stoi(target.substr(3));
  return cuda::toolchain(cuda::find_rtc(capability, any_version), capability);
}

void compile_all(const std::string& target, const fs::path& folder, std::span<char*> files) {
  Compiler compiler(toolchain_for(target), Communicator::world());
  std::vector<std::shared_ptr<const Build>> builds;
  for (const char* file : files) builds.push_back(compiler.request(contents_of(file)));
  compiler.finish();
  if (!Communicator::world().is_root()) return;
  for (std::size_t i = 0; i < files.size(); ++i) {
    const Build& build = *builds[i];
    const fs::path name = fs::path(files[i]).filename().replace_extension(build.failure ? ".error" : ".bin");
    std::ofstream(folder / name, std::ios::binary) << build.failure.value_or(build.binary);
  }
}

}  // namespace

int main(int argc, char** argv) {
  const Environment environment;
  const std::span arguments(argv, argc);
  if (argc < 3) {
    std::fputs("usage: compile_kernels TARGET FOLDER SOURCE...\n", stderr);
    return 2;
  }
  try {
    compile_all(arguments[1], arguments[2], arguments.subspan(3));
  } catch (const Absence& absence) {
    std::puts(absence.what());
    return no_such_compiler;
  }
  return 0;
}
