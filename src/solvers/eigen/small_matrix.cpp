#include "solvers/eigen/small_matrix.h"

// clang-format off
#include <petscsys.h>
#include <petscblaslapack.h>
// clang-format on

#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>
#include <utility>

namespace lobatto {

SmallMatrix SmallMatrix::transposed() const {
  SmallMatrix result(columns_, rows_);
  for (int j = 0; j < columns_; ++j)
    for (int i = 0; i < rows_; ++i) result(j, i) = (*this)(i, j);
  return result;
}

SmallMatrix SmallMatrix::block(int first_row, int first_column, int rows, int columns) const {
  SmallMatrix result(rows, columns);
  for (int j = 0; j < columns; ++j)
    for (int i = 0; i < rows; ++i) result(i, j) = (*this)(first_row + i, first_column + j);
  return result;
}

void SmallMatrix::set_block(int first_row, int first_column, const SmallMatrix& values) {
  for (int j = 0; j < values.columns_; ++j)
    for (int i = 0; i < values.rows_; ++i) (*this)(first_row + i, first_column + j) = values(i, j);
}

bool SmallMatrix::is_finite() const {
  return std::all_of(entries_.begin(), entries_.end(), [](double entry) { return std::isfinite(entry); });
}

SmallMatrix SmallMatrix::plus(double factor, const SmallMatrix& other) const {
  SmallMatrix result = *this;
  for (std::size_t i = 0; i < entries_.size(); ++i) result.entries_[i] += factor * other.entries_[i];
  return result;
}

SmallMatrix SmallMatrix::operator*(const SmallMatrix& other) const {
  SmallMatrix result(rows_, other.columns_);
  for (int j = 0; j < other.columns_; ++j)
    for (int k = 0; k < columns_; ++k) {
      const double factor = other(k, j);
      for (int i = 0; i < rows_; ++i) result(i, j) += (*this)(i, k) * factor;
    }
  return result;
}

SmallMatrix times_transposed(const SmallMatrix& left, const SmallMatrix& right) {
  SmallMatrix result(left.rows(), right.rows());
  const PetscBLASInt rows = left.rows(), columns = right.rows(), inner = left.columns();
  const double one = 1, zero = 0;
  BLASgemm_("N", "T", &rows, &columns, &inner, &one, left.entries().data(), &rows, right.entries().data(), &columns,
            &zero, result.entries().data(), &rows);
  return result;
}

bool is_positive_definite(SmallMatrix matrix) {
  PetscBLASInt size = matrix.rows(), failure = 0;
  LAPACKpotrf_("U", &size, matrix.entries().data(), &size, &failure);
  return failure == 0;
}

SmallSpectrum spectrum_of(SmallMatrix matrix, const Communicator& communicator) {
  std::vector<double> values(matrix.rows());
  if (values.empty()) return {};
  communicator.together([&] {
    if (!communicator.is_root()) return;
    for (double& entry : matrix.entries()) entry = -entry;  // LAPACK's order is ascending
    PetscBLASInt size = matrix.rows(), room = 66 * size, failure = 0;
    std::vector<double> work(room);
    LAPACKsyev_("V", "U", &size, matrix.entries().data(), &size, values.data(), work.data(), &room, &failure);
    if (failure != 0) throw std::logic_error("LAPACK could not diagonalise a small symmetric matrix");
    for (double& value : values) value = -value;
  });
  communicator.broadcast(values);
  communicator.broadcast(matrix.entries());
  return {std::move(values), std::move(matrix)};
}

GeneralSpectrum general_spectrum_of(SmallMatrix matrix, const Communicator& communicator) {
  const int count = matrix.rows();
  GeneralSpectrum spectrum{{}, SmallMatrix(count, count)};
  communicator.together([&] {
    if (!communicator.is_root()) return;
    PetscBLASInt size = count, room = 66 * size, failure = 0;
    std::vector<double> real(count), imaginary(count), work(room);
    SmallMatrix vectors(count, count);
    LAPACKgeev_("N", "V", &size, matrix.entries().data(), &size, real.data(), imaginary.data(), nullptr, &size,
                vectors.entries().data(), &size, work.data(), &room, &failure);
    if (failure != 0) throw std::logic_error("LAPACK could not diagonalise a small matrix");
    std::vector<int> order(count);
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(), [&](int a, int b) { return real[a] < real[b]; });
    for (int j = 0; j < count; ++j) {
      spectrum.values.emplace_back(real[order[j]], imaginary[order[j]]);
      spectrum.vectors.set_block(0, j, vectors.block(0, order[j], count, 1));
    }
  });
  communicator.broadcast(spectrum.values);
  communicator.broadcast(spectrum.vectors.entries());
  return spectrum;
}

SmallMatrix whitening(const SmallSpectrum& spectrum, double least) {
  const auto kept = std::count_if(spectrum.values.begin(), spectrum.values.end(), [&](double v) { return v > least; });
  SmallMatrix result = spectrum.vectors.block(0, 0, spectrum.vectors.rows(), static_cast<int>(kept));
  for (int j = 0; j < result.columns(); ++j)
    for (int i = 0; i < result.rows(); ++i) result(i, j) /= std::sqrt(spectrum.values[j]);
  return result;
}

}  // namespace lobatto
