// Which GPU and how much of the conformance table the tests take.
#pragma once

#include <cstdlib>
#include <memory>
#include <string>
#include <string_view>

#include "backends/backend.h"
#include "backends/choice/open_backend.h"

namespace lobatto::test {

/// LOBATTO_CONFORMANCE=all runs every shape, degree and precision, on this machine's own GPU if it has one.
inline bool runs_whole_table() {
  const char* value = std::getenv("LOBATTO_CONFORMANCE");
  return value && std::string_view(value) == "all";
}

inline std::unique_ptr<Backend> open_gpu_backend(const std::string& strategy) {
  return open_backend((runs_whole_table() ? "gpu/" : "hip/") + strategy, Communicator::world());
}

/// "cuda/ref" for "ref", say.
inline std::string on_vendor_of(const Backend& backend, const std::string& strategy) {
  return backend.name().substr(0, backend.name().find('/') + 1) + strategy;
}

}  // namespace lobatto::test
