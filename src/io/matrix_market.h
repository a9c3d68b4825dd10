#pragma once

#include <filesystem>

#include "base/communicator.h"
#include "space/sparse_rows.h"

namespace lobatto {

/// Writes one Matrix Market file. Collective, and throws on every rank.
void write_matrix_market(const std::filesystem::path& file, const SparseRows& matrix, const Communicator& communicator);

}  // namespace lobatto
