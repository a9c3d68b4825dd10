#pragma once

#include <stdexcept>
#include <string>

namespace lobatto {

/// Why a strategy cannot run a term: its kernel does not fit the device, or failed to compile or launch.
struct KernelFailure : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// What failed, with the reason in errno.
KernelFailure system_failure(const std::string& what);

/// The line of a compiler's output that says best why it failed. It is never empty.
std::string first_error(const std::string& log);

}  // namespace lobatto
