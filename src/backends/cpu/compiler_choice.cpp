#include "backends/cpu/compiler_choice.h"

#include <fmt/core.h>

#include <cstdlib>
#include <exception>
#include <filesystem>
#include <fstream>
#include <optional>

#include "backends/jit/disk_cache.h"
#include "backends/jit/host_compiler.h"
#include "base/process.h"
#include "base/text.h"

namespace lobatto {
namespace {

/// What "native" means here: the lines of the first processor's description that tell its model and instructions.
std::string cpu_features() {
  std::ifstream description("/proc/cpuinfo");
  std::string features;
  for (std::string line; std::getline(description, line) && !line.empty();)
    for (const char* name : {"vendor_id", "cpu family", "model\t", "flags", "Features", "CPU ", "cpu\t", "isa"})
      if (line.starts_with(name)) features += line + '\n';
  return features;
}

HostCompiler with_options(const std::filesystem::path& program, bool is_too_old) {
  std::vector<std::string> command{program, "-std=c++17", "-O3", "-ffp-contract=fast", "-fno-math-errno"};
  // Otherwise g++ copies a line of packs through memory each time, which halves a kernel's speed. clang ignores it.
  if (!is_too_old) command.emplace_back("--param=sra-max-scalarization-size-Ospeed=65536");
  // Leaves the special functions out of libstdc++'s <math.h>. Reading them takes a fifth of a small kernel's time.
  command.emplace_back("-D_GLIBCXX_BITS_SPECFUN_H");
  command.emplace_back("-DLOBATTO_FLATTENED");  // see kernels/base.h
#ifdef __x86_64__
  command.emplace_back("-march=native");
  // These processors reorder instructions themselves, and g++ 13 takes up to 7 s to schedule one kernel for a Xeon.
  if (!is_too_old) command.insert(command.end(), {"-mprefer-vector-width=512", "-fno-schedule-insns2"});
#else
  command.emplace_back("-mcpu=native");
#endif
  return {command, is_too_old};
}

/// In the order of preference. SUSE's and Cray's newer compilers have their version in their name.
std::vector<std::string> compiler_names() {
  if (const char* chosen = std::getenv("LOBATTO_CXX")) return {chosen};
  std::vector<std::string> names{"g++", "clang++", "c++"};
  for (const char* family : {"g++", "clang++"})
    for (int version = 30; version >= 8; --version) names.push_back(fmt::format("{}-{}", family, version));
  names.emplace_back("amdclang++");
  return names;
}

/// The one that a shell would run, and those that it hides in later folders of the PATH.
std::vector<std::filesystem::path> programs_named(const std::string& name) {
  const std::filesystem::path first = find_program(name);
  if (first.empty()) return {};
  std::vector programs{first};
  if (std::getenv("LOBATTO_CXX") != nullptr) return programs;
  for (const std::string& folder : split(variable_text("PATH"), ':'))
    if (const auto other = find_program(std::filesystem::path(folder) / name); !other.empty() && other != first)
      programs.push_back(other);
  return programs;
}

/// It needs what kernels do: C++17, the C library's headers, SIMD types, and an assembler that knows this processor.
constexpr const char* trial_source = R"(#include "kernels/cpu/pack.h"
using Pack = lobatto::kernels::Pack<double, 8>;
extern "C" [[gnu::flatten]] void trial(Pack* packs) {
  lobatto::kernels::static_for<2>([&](auto i) LOBATTO_INLINE { packs[i.value] += packs[2] * sqrt(packs[3]); });
}
)";

class CompilerTrials {
 public:
  /// A failure is remembered only once another trial has passed. If all fail, the cause may be a full disk or a missing
  /// package, which the user will mend.
  bool is_passed_by(const HostCompiler& compiler) {
    const std::string key = digest(compiler.identity() + trial_source);
    const std::optional<std::string> verdict = cache_.find(key);
    if (verdict && *verdict != "passed") return false;
    if (!verdict) {
      if (!compiles(compiler)) {
        failed_keys_.push_back(key);
        return false;
      }
      cache_.store(key, "passed");
    }
    for (const std::string& failed : failed_keys_) cache_.store(failed, "failed");
    return true;
  }

 private:
  static bool compiles(const HostCompiler& compiler) {
    try {
      compile_library(compiler.command, trial_source, included_files(trial_source));
      return true;
    } catch (const std::exception&) {
      return false;
    }
  }

  DiskCache cache_;
  std::vector<std::string> failed_keys_;
};

HostCompiler best_compiler() {
  CompilerTrials trials;
  HostCompiler first;
  for (const bool is_too_old : {false, true})
    for (const std::string& name : compiler_names())
      for (const std::filesystem::path& program : programs_named(name)) {
        HostCompiler compiler = with_options(program, is_too_old);
        if (trials.is_passed_by(compiler)) return compiler;
        if (first.command.empty()) first = compiler;
      }
  return first;  // its kernels will fail, with its own reason
}

}  // namespace

std::string HostCompiler::identity() const { return cpu_features() + identity_of(command.front(), command); }

HostCompiler choose_host_compiler(const Communicator& communicator) {
  // One rank chooses for all that have the same processor, PATH and first compiler.
  const std::string mine =
      cpu_features() + identity_of(find_program(compiler_names().front()), {}) + std::string(variable_text("PATH"));
  std::optional<HostCompiler> choice;
  while (true) {
    const int speaker = communicator.min(choice ? communicator.size() : communicator.rank());
    if (speaker == communicator.size()) return *choice;
    HostCompiler best = communicator.rank() == speaker ? best_compiler() : HostCompiler{};
    std::string theirs = mine, program = best.command.empty() ? "" : best.command.front();
    communicator.broadcast(theirs, speaker);
    communicator.broadcast(program, speaker);
    communicator.broadcast(best.is_too_old, speaker);
    if (theirs == mine) choice = program.empty() ? HostCompiler{} : with_options(program, best.is_too_old);
  }
}

}  // namespace lobatto
