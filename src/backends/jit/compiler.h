#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "backends/jit/kernel_failure.h"
#include "base/communicator.h"

namespace lobatto {

/// Turns source text, which may include the files of kernels/, into a binary for one kind of processor.
class Toolchain {
 public:
  Toolchain() = default;
  Toolchain(const Toolchain&) = delete;
  Toolchain& operator=(const Toolchain&) = delete;
  virtual ~Toolchain() = default;

  /// All that decides the binary besides the sources: compiler, version, options, architecture or CPU features.
  virtual std::string identity() const = 0;

  /// Throws KernelFailure with the compiler's reason. Several threads call it at once.
  virtual std::string compile(const std::string& source) const = 0;

  /// Why compiling has been slower than it could be, if it has.
  virtual std::string notice() const { return {}; }
};

/// The outcome of one request; filled in by Compiler::finish.
struct Build {
  std::string key;
  std::string binary;
  std::optional<std::string> failure;
};

/// Compiles each distinct source once for all ranks with the same toolchain. The first of them alone uses the disk
/// cache, and starts compiling in the background; finish() deals what it has not started among them all.
class Compiler {
 public:
  /// Collective.
  Compiler(std::unique_ptr<Toolchain> toolchain, const Communicator& communicator);
  Compiler(const Compiler&) = delete;
  Compiler& operator=(const Compiler&) = delete;
  ~Compiler();

  /// Does not wait or communicate. Ranks may ask for different sources. The same source gives the same Build.
  std::shared_ptr<const Build> request(const std::string& source);

  /// Completes every request so far. Collective.
  void finish();

  /// The time that finish() has kept this rank waiting.
  double seconds() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace lobatto
