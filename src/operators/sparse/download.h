#pragma once

#include <span>

#include "operators/sparse/distributed_matrix.h"
#include "space/sparse_rows.h"

namespace lobatto {

/// Scalar rows and columns whose entries a download leaves out. Numbers that a rank does not own are ignored.
struct LeftOut {
  std::span<const int> rows = {};
  std::span<const int> columns = {};
  bool but_for_diagonal = false;
};

/// The matrix on the host, entry by entry, with rows and columns numbered rank by rank. Collective.
SparseRows download_rows(const DistributedMatrix& matrix, const LeftOut& left_out = {});

}  // namespace lobatto
