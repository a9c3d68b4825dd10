#pragma once

#include <memory>
#include <string>

#include "backends/jit/compiler.h"

namespace lobatto {

/// This host's C++ compiler, making shared libraries with its native instructions; null if it has none.
/// $LOBATTO_CXX names another compiler.
std::unique_ptr<Toolchain> make_host_toolchain();

/// The path of that compiler; empty if there is none.
std::string host_compiler();

/// The width in bytes of the SIMD registers that this CPU has.
int host_vector_bytes();

/// An extern "C" function of a build of the host toolchain; it stays loaded. Throws KernelFailure.
void* host_function(const Build& build, const std::string& name);

}  // namespace lobatto
