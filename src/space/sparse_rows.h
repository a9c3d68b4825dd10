#pragma once

#include <cstdint>
#include <vector>

namespace lobatto {

/// This rank's consecutive rows of a distributed sparse matrix, in global numbers, on the host.
struct SparseRows {
  std::int64_t global_rows = 0;
  std::int64_t global_columns = 0;
  std::int64_t first_row = 0;
  std::vector<std::int64_t> offsets{0};  ///< into `columns` and `values`; one more than the rows
  std::vector<std::int64_t> columns;     ///< ascending within a row
  std::vector<double> values;
  int block_size = 1;                            ///< the rows of a node, where algebraic multigrid should know
  std::vector<std::vector<double>> rigid_modes;  ///< [mode][row]: of a solid, and 0 where it is held

  std::int64_t rows() const { return static_cast<std::int64_t>(offsets.size()) - 1; }
};

}  // namespace lobatto
