#include "basis/dense.h"

#include <Eigen/LU>

namespace lobatto::dense {

std::vector<Row> inverse(std::vector<Row> matrix) {
  const auto size = std::ssize(matrix);
  const auto row = [&](Eigen::Index i) { return Eigen::RowVectorXd::Map(matrix[i].data(), size); };
  Eigen::MatrixXd entries(size, size);
  for (Eigen::Index i = 0; i < size; ++i) entries.row(i) = row(i);
  const Eigen::MatrixXd result = entries.inverse();
  for (Eigen::Index i = 0; i < size; ++i) row(i) = result.row(i);
  return matrix;
}

std::vector<double> transposed(std::span<const double> matrix, int columns) {
  const auto rows = std::ssize(matrix) / columns;
  std::vector<double> result(matrix.size());
  Eigen::MatrixXd::Map(result.data(), rows, columns) = Eigen::MatrixXd::Map(matrix.data(), columns, rows).transpose();
  return result;
}

}  // namespace lobatto::dense
