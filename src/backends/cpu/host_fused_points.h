// Terms at arbitrary points in one kernel, from the vector through the law and back.
#pragma once

#include <memory>

#include "backends/jit/compiler.h"
#include "backends/term.h"

namespace lobatto {

std::unique_ptr<TermKernels> make_host_fused_points(const TermSpec& spec, Compiler& compiler, int vector_bytes);

}  // namespace lobatto
