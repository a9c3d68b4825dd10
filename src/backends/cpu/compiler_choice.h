#pragma once

#include <string>
#include <vector>

#include "base/communicator.h"

namespace lobatto {

/// A C++ compiler that makes kernels with this host's native instructions.
struct HostCompiler {
  std::vector<std::string> command;  ///< its path and options; empty if the host has no compiler
  bool is_too_old = false;           ///< it rejects the options that tune kernels, and the command is without them

  /// All that decides its binaries besides the sources.
  std::string identity() const;
};

/// The first compiler on the PATH that passes a trial with all our options; else the first that passes without the
/// tuning; else the first. $LOBATTO_CXX names the only one to try. The kernel cache keeps the verdicts. Collective.
HostCompiler choose_host_compiler(const Communicator& communicator);

}  // namespace lobatto
