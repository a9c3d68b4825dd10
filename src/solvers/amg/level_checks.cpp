#include "solvers/amg/level_checks.h"

#include "kernels/loops/levels.h"
#include "operators/sparse/ghost_columns.h"

namespace lobatto::amg {

RowSurvey survey_rows(const DistributedMatrix& matrix) {
  const Index rows = Index{matrix.rows()} * matrix.local.shape.height;
  auto counts = matrix.device().sum(rows, kernels::SurveyRows{{}, matrix.local.view()});
  matrix.communicator.reduce(std::span<double>(counts), MPI_SUM);
  const auto [coupled, with_negatives, stretched, bad] = counts;
  if (bad > 0) throw not_positive_definite();
  return {static_cast<std::int64_t>(coupled), 10 * stretched > with_negatives};
}

DistributedMatrix without_zeros(DistributedMatrix matrix) {
  Device& device = matrix.device();
  const kernels::MatrixView rows = matrix.local.view();
  const Array<double> diagonal = GhostColumns(matrix).extended(
      build_rows(device, matrix.local.shape, kernels::DiagonalBlocks{{}, rows}).values, 1);
  matrix.local = build_rows(device, matrix.local.shape, kernels::WithoutZeros{{}, rows, diagonal.data()});
  return matrix;
}

DistributedMatrix with_full_diagonal(DistributedMatrix matrix, double factor) {
  matrix.local =
      build_rows(matrix.device(), matrix.local.shape, kernels::WithFullDiagonal{{}, matrix.local.view(), factor});
  return matrix;
}

Error not_positive_definite() {
  return {ExitStatus::not_converged,
          {},
          "the multigrid's coarse matrix is singular or not positive definite",
          "Check that the material properties are positive, and that a boundary condition holds every part of the "
          "mesh."};
}

}  // namespace lobatto::amg
