#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/communicator.h"
#include "model/case/case.h"

namespace lobatto {

/// Reads a case on rank 0 and applies the `--set a.b=VALUE` overrides. Collective, and throws on every rank.
Case read_case(const std::filesystem::path& file, const std::vector<std::string>& overrides,
               const Communicator& communicator);

}  // namespace lobatto
