#pragma once

#include <memory>
#include <string>

#include "backends/cpu/compiler_choice.h"
#include "backends/jit/compiler.h"

namespace lobatto {

/// Makes shared libraries; null if the host has no compiler.
std::unique_ptr<Toolchain> make_host_toolchain(const HostCompiler& compiler);

/// The width in bytes of the SIMD registers that this CPU has.
int host_vector_bytes();

/// An extern "C" function of a build of the host toolchain; it stays loaded. Throws KernelFailure.
void* host_function(const Build& build, const std::string& name);

}  // namespace lobatto
