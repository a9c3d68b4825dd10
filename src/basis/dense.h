#pragma once

#include <span>
#include <vector>

namespace lobatto::dense {

using Row = std::vector<double>;

inline void add_scaled(double* sum, double factor, const Row& row) {
  for (std::size_t i = 0; i < row.size(); ++i) sum[i] += factor * row[i];
}

/// By Gauss-Jordan elimination with partial pivoting. No library does this one: the nodes of curved and refined cells
/// come from such inverses, and a checkpoint knows its mesh by their exact bits.
std::vector<Row> inverse(std::vector<Row> matrix);

/// From [row][column] to [column][row].
std::vector<double> transposed(std::span<const double> matrix, int columns);

}  // namespace lobatto::dense
