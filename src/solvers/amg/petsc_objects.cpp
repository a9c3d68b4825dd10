#include "solvers/amg/petsc_objects.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <stdexcept>
#include <vector>

#include "base/error.h"
#include "solvers/amg/solid_matrix.h"

namespace lobatto::petsc {

namespace {

template <class Real>
amg::LocalRows<Real> copy_block(Mat block) {
  PetscInt rows = 0;
  const PetscInt *offsets = nullptr, *columns = nullptr;
  const double* values = nullptr;
  PetscBool done = PETSC_FALSE;
  check(MatGetRowIJ(block, 0, PETSC_FALSE, PETSC_FALSE, &rows, &offsets, &columns, &done));
  if (done == PETSC_FALSE) throw std::logic_error("a level of the multigrid is no AIJ matrix");
  check(MatSeqAIJGetArrayRead(block, &values));
  amg::LocalRows<Real> copy;
  if (rows > 0)
    copy = {{offsets, offsets + rows + 1}, {columns, columns + offsets[rows]}, {values, values + offsets[rows]}};
  check(MatSeqAIJRestoreArrayRead(block, &values));
  check(MatRestoreRowIJ(block, 0, PETSC_FALSE, PETSC_FALSE, &rows, &offsets, &columns, &done));
  return copy;
}

}  // namespace

void check_options(PetscErrorCode code) {
  try {
    check(code);
  } catch (const std::runtime_error& failure) {
    throw input_error({}, failure.what(), "Check the PETSc options after --; adding -help there lists them.");
  }
}

void require_index_range(std::int64_t count, const char* things, const Communicator& communicator) {
  const std::int64_t largest = communicator.max(count);
  if (largest <= std::numeric_limits<PetscInt>::max()) return;
  throw resource_error(fmt::format("{} {} are too many for this PETSc's 32-bit indices", largest, things),
                       "Build against a PETSc that was configured --with-64-bit-indices, or use a coarser mesh.");
}

void require_index_range(const SparseRows& matrix, const Communicator& communicator) {
  require_index_range(matrix.global_rows, "matrix rows", communicator);
  require_index_range(matrix.offsets.back(), "matrix entries on one rank", communicator);
}

Matrix copy_matrix(const CompressedRows& matrix, const Communicator& communicator) {
  const auto rows = static_cast<PetscInt>(matrix.offsets.size() - 1);
  Matrix copy;
  check(MatCreate(communicator.handle(), copy.out()));
  check(MatSetSizes(copy.get(), rows, matrix.own_columns.value_or(rows), PETSC_DETERMINE, PETSC_DETERMINE));
  check(MatSetBlockSize(copy.get(), matrix.block_size));
  check(MatSetType(copy.get(), MATAIJ));
  // PETSc ignores the call that does not suit the number of ranks.
  for (const auto fill : {MatSeqAIJSetPreallocationCSR, MatMPIAIJSetPreallocationCSR})
    check(fill(copy.get(), matrix.offsets.data(), matrix.columns.data(), matrix.values.data()));
  return copy;
}

Matrix copy_matrix(SparseRows matrix, const Communicator& communicator) {
  require_index_range(matrix, communicator);
  if (matrix.block_size > 1) return copy_solid_matrix(matrix, communicator);
  const CompressedRows rows{{matrix.offsets.begin(), matrix.offsets.end()},
                            {matrix.columns.begin(), matrix.columns.end()},
                            std::move(matrix.values)};
  matrix = {};
  return copy_matrix(rows, communicator);
}

void for_each_row(Mat matrix, const std::function<void(std::span<const double>)>& visit) {
  PetscInt first = 0, end = 0;
  check(MatGetOwnershipRange(matrix, &first, &end));
  for (PetscInt row = first; row < end; ++row) {
    PetscInt length = 0;
    const double* values = nullptr;
    check(MatGetRow(matrix, row, &length, nullptr, &values));
    visit({values, static_cast<std::size_t>(length)});
    check(MatRestoreRow(matrix, row, &length, nullptr, &values));
  }
}

Vector vector_over(std::span<const double> entries, const Communicator& communicator) {
  Vector vector;
  check(VecCreateMPIWithArray(communicator.handle(), 1, static_cast<PetscInt>(entries.size()), PETSC_DETERMINE,
                              entries.data(), vector.out()));
  return vector;
}

ColumnOwners::ColumnOwners(Mat matrix, int stride) : stride_(stride) {
  const PetscInt* starts = nullptr;
  check(MatGetOwnershipRangesColumn(matrix, &starts));
  starts_ = {starts, starts + Communicator(PetscObjectComm(reinterpret_cast<PetscObject>(matrix))).size()};
}

amg::OwnedEntry ColumnOwners::operator()(std::int64_t column) const {
  const auto holder = static_cast<int>(std::upper_bound(starts_.begin(), starts_.end(), column) - starts_.begin()) - 1;
  const int rank = holder / stride_ * stride_;
  return {rank, static_cast<int>(column - starts_[rank])};
}

template <class Real>
amg::SplitRows<Real> split_rows(Mat matrix) {
  amg::SplitRows<Real> split;
  if (!has_type(matrix, MATMPIAIJ)) {
    split.own = copy_block<Real>(matrix);
    split.ghost.offsets.resize(split.own.offsets.size());
    return split;
  }
  Mat own = nullptr, ghost = nullptr;
  const PetscInt* ghost_columns = nullptr;
  PetscInt ghosts = 0;
  check(MatMPIAIJGetSeqAIJ(matrix, &own, &ghost, &ghost_columns));
  check(MatGetLocalSize(ghost, nullptr, &ghosts));
  split.own = copy_block<Real>(own);
  split.ghost = copy_block<Real>(ghost);
  split.ghosts.resize(ghosts);
  std::transform(ghost_columns, ghost_columns + ghosts, split.ghosts.begin(), ColumnOwners(matrix, 1));
  return split;
}

template amg::SplitRows<double> split_rows(Mat matrix);
template amg::SplitRows<float> split_rows(Mat matrix);

}  // namespace lobatto::petsc
