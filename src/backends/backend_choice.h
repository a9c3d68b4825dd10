#pragma once

#include <string>

#include "base/communicator.h"

namespace lobatto {

/// Whether `--backend NAME` asks for GPUs, present or not; for `auto`, whether they would be used here. Collective; an
/// unknown name is an input Error.
bool means_gpu(const std::string& name, const Communicator& communicator);

}  // namespace lobatto
