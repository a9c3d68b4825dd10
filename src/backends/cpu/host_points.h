#pragma once

#include <memory>

#include "backends/term.h"

namespace lobatto {

/// A term at arbitrary points on the host, in plain stages with sizes known only at run time.
std::unique_ptr<TermKernels> make_host_staged_points(const TermSpec& spec);

}  // namespace lobatto
