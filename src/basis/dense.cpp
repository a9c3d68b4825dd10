#include "basis/dense.h"

#include <cmath>
#include <utility>

namespace lobatto::dense {

std::vector<Row> inverse(std::vector<Row> matrix) {
  const std::size_t size = matrix.size();
  std::vector<Row> result(size, Row(size));
  for (std::size_t row = 0; row < size; ++row) result[row][row] = 1;
  for (std::size_t column = 0; column < size; ++column) {
    std::size_t pivot = column;
    for (std::size_t row = column; row < size; ++row)
      if (std::abs(matrix[row][column]) > std::abs(matrix[pivot][column])) pivot = row;
    std::swap(matrix[column], matrix[pivot]);
    std::swap(result[column], result[pivot]);
    for (std::size_t row = 0; row < size; ++row) {
      if (row == column) continue;
      const double factor = -matrix[row][column] / matrix[column][column];
      add_scaled(matrix[row].data(), factor, matrix[column]);
      add_scaled(result[row].data(), factor, result[column]);
    }
  }
  for (std::size_t row = 0; row < size; ++row)
    for (double& entry : result[row]) entry /= matrix[row][row];
  return result;
}

std::vector<double> transposed(std::span<const double> matrix, int columns) {
  const std::size_t rows = matrix.size() / columns;
  std::vector<double> result(matrix.size());
  for (std::size_t row = 0; row < rows; ++row)
    for (int column = 0; column < columns; ++column) result[column * rows + row] = matrix[row * columns + column];
  return result;
}

}  // namespace lobatto::dense
