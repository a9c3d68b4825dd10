// Dense matrices as plain rows, so that the many files that use them need not read Eigen's headers.
#pragma once

#include <span>
#include <vector>

namespace lobatto::dense {

using Row = std::vector<double>;

inline void add_scaled(double* sum, double factor, const Row& row) {
  for (std::size_t i = 0; i < row.size(); ++i) sum[i] += factor * row[i];
}

/// By LU factorisation with partial pivoting. That of a singular matrix is not finite.
std::vector<Row> inverse(std::vector<Row> matrix);

/// From [row][column] to [column][row].
std::vector<double> transposed(std::span<const double> matrix, int columns);

}  // namespace lobatto::dense
