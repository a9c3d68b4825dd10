#include "solvers/dense/small_matrix.h"

// clang-format off
#include <petscsys.h>
#include <petscblaslapack.h>
// clang-format on

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <stdexcept>
#include <utility>

namespace lobatto {
namespace {

/// Workspace for each row, with which LAPACK can work in blocks.
constexpr int work_per_row = 66;

PetscBLASInt rows_of(const SmallMatrix& matrix) { return static_cast<PetscBLASInt>(matrix.rows()); }

void require_success(PetscBLASInt status) {
  if (status != 0) throw std::logic_error("LAPACK could not diagonalise a small matrix");
}

/// All ranks have its shape already.
template <class Dense>
void broadcast_entries(Dense& dense, const Communicator& communicator) {
  MPI_Bcast(dense.data(), static_cast<int>(dense.size()), MPI_DOUBLE, 0, communicator.handle());
}

/// Replaces the matrix by its eigenvectors, and returns the eigenvalues, ascending.
Eigen::VectorXd diagonalise_pencil(SmallMatrix& matrix, SmallMatrix definite) {
  PetscBLASInt problem_type = 1, size = rows_of(definite), room = work_per_row * size, status = 0;
  Eigen::VectorXd values(size);
  std::vector<double> work(room);
  LAPACKsygv_(&problem_type, "V", "U", &size, matrix.data(), &size, definite.data(), &size, values.data(), work.data(),
              &room, &status);
  require_success(status);
  return values;
}

}  // namespace

SmallMatrix times_transposed(const SmallMatrix& left, const SmallMatrix& right) {
  SmallMatrix result(left.rows(), right.rows());
  const PetscBLASInt rows = rows_of(left), columns = rows_of(right), inner = static_cast<PetscBLASInt>(left.cols());
  const double one = 1, zero = 0;
  BLASgemm_("N", "T", &rows, &columns, &inner, &one, left.data(), &rows, right.data(), &columns, &zero, result.data(),
            &rows);
  return result;
}

SmallMatrix transposed_times(const SmallMatrix& left, const SmallMatrix& right) {
  SmallMatrix result(left.cols(), right.cols());
  const PetscBLASInt rows = rows_of(result), columns = static_cast<PetscBLASInt>(right.cols()), inner = rows_of(left);
  const double one = 1, zero = 0;
  BLASgemm_("T", "N", &rows, &columns, &inner, &one, left.data(), &inner, right.data(), &inner, &zero, result.data(),
            &rows);
  return result;
}

bool is_positive_definite(SmallMatrix matrix) {
  PetscBLASInt size = rows_of(matrix), status = 0;
  LAPACKpotrf_("U", &size, matrix.data(), &size, &status);
  return status == 0;
}

SmallMatrix solution_of(SmallMatrix matrix, SmallMatrix right, const Communicator& communicator) {
  PetscBLASInt size = rows_of(matrix), columns = static_cast<PetscBLASInt>(right.cols()), status = 0;
  std::vector<PetscBLASInt> pivots(size);
  LAPACKgetrf_(&size, &size, matrix.data(), &size, pivots.data(), &status);
  if (status == 0)
    LAPACKgetrs_("N", &size, &columns, matrix.data(), &size, pivots.data(), right.data(), &size, &status);
  if (status != 0) right.setConstant(std::numeric_limits<double>::quiet_NaN());
  broadcast_entries(right, communicator);
  return right;
}

SmallSpectrum spectrum_of(SmallMatrix matrix, const Communicator& communicator) {
  if (matrix.size() == 0) return {};
  Eigen::VectorXd values(matrix.rows());
  communicator.together([&] {
    if (!communicator.is_root()) return;
    matrix = -matrix;  // LAPACK's order is ascending
    PetscBLASInt size = rows_of(matrix), room = work_per_row * size, status = 0;
    std::vector<double> work(room);
    LAPACKsyev_("V", "U", &size, matrix.data(), &size, values.data(), work.data(), &room, &status);
    require_success(status);
    values = -values;
  });
  broadcast_entries(values, communicator);
  broadcast_entries(matrix, communicator);
  return {std::move(values), std::move(matrix)};
}

SmallSpectrum generalized_spectrum_of(const SmallMatrix& matrix, const SmallMatrix& definite,
                                      const Communicator& communicator) {
  SmallSpectrum spectrum{Eigen::VectorXd(matrix.rows()), -matrix};  // LAPACK's order is ascending
  communicator.together([&] {
    if (communicator.is_root()) spectrum.values = -diagonalise_pencil(spectrum.vectors, definite);
  });
  broadcast_entries(spectrum.values, communicator);
  broadcast_entries(spectrum.vectors, communicator);
  return spectrum;
}

GeneralSpectrum general_spectrum_of(SmallMatrix matrix, const Communicator& communicator) {
  PetscBLASInt size = rows_of(matrix);
  GeneralSpectrum spectrum{{}, SmallMatrix(size, size)};
  communicator.together([&] {
    if (!communicator.is_root()) return;
    PetscBLASInt room = work_per_row * size, status = 0;
    std::vector<double> real(size), imaginary(size), work(room);
    SmallMatrix vectors(size, size);
    LAPACKgeev_("N", "V", &size, matrix.data(), &size, real.data(), imaginary.data(), nullptr, &size, vectors.data(),
                &size, work.data(), &room, &status);
    require_success(status);
    std::vector<int> order(size);
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(), [&](int a, int b) { return real[a] < real[b]; });
    for (int j = 0; j < size; ++j) {
      spectrum.values.emplace_back(real[order[j]], imaginary[order[j]]);
      spectrum.vectors.col(j) = vectors.col(order[j]);
    }
  });
  communicator.broadcast(spectrum.values);
  broadcast_entries(spectrum.vectors, communicator);
  return spectrum;
}

SmallMatrix generalized_eigenvectors(SmallMatrix stiffness, SmallMatrix mass) {
  diagonalise_pencil(stiffness, std::move(mass));
  return stiffness;
}

SmallMatrix orthonormal_combinations(const SmallSpectrum& gram, double least) {
  const Eigen::Index kept = (gram.values.array() > least).count();
  return gram.vectors.leftCols(kept).array().rowwise() / gram.values.head(kept).array().sqrt().transpose();
}

SmallMatrix orthonormalising(const SmallMatrix& gram, const Communicator& communicator) {
  const SmallMatrix scales = normalising(gram, gram.rows());
  return scales * orthonormal_combinations(spectrum_of(congruent(gram, scales), communicator), 1e-8);
}

SmallMatrix normalising(const SmallMatrix& gram, Eigen::Index end) {
  SmallMatrix scales = SmallMatrix::Zero(gram.rows(), gram.rows());
  for (int i = 0; i < gram.rows(); ++i) scales(i, i) = i >= end ? 1 : gram(i, i) > 0 ? 1 / std::sqrt(gram(i, i)) : 0;
  return scales;
}

SmallMatrix congruent(const SmallMatrix& matrix, const SmallMatrix& by) { return by.transpose() * (matrix * by); }

}  // namespace lobatto
