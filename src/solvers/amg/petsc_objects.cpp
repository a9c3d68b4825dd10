#include "solvers/amg/petsc_objects.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <map>
#include <stdexcept>
#include <utility>
#include <vector>

#include "base/error.h"
#include "operators/sparse/download.h"
#include "solvers/amg/solid_matrix.h"

namespace lobatto::petsc {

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

namespace {

/// Frees the wide numbers.
CompressedRows narrowed(SparseRows&& matrix) {
  SparseRows wide = std::move(matrix);
  return {
      {wide.offsets.begin(), wide.offsets.end()}, {wide.columns.begin(), wide.columns.end()}, std::move(wide.values)};
}

}  // namespace

Matrix copy_matrix(SparseRows matrix, const Communicator& communicator) {
  require_index_range(matrix, communicator);
  if (matrix.block_size > 1) return copy_solid_matrix(matrix, communicator);
  return copy_matrix(narrowed(std::move(matrix)), communicator);
}

Matrix copy_matrix(const DistributedMatrix& matrix) {
  SparseRows wide = download_rows(matrix);
  require_index_range(wide, matrix.communicator);
  CompressedRows rows = narrowed(std::move(wide));
  rows.own_columns = matrix.own_columns();
  return copy_matrix(rows, matrix.communicator);
}

Vector vector_over(std::span<const double> entries, const Communicator& communicator) {
  Vector vector;
  check(VecCreateMPIWithArray(communicator.handle(), 1, static_cast<PetscInt>(entries.size()), PETSC_DETERMINE,
                              entries.data(), vector.out()));
  return vector;
}

DistributedMatrix to_device(Mat matrix, Device& device, const Communicator& communicator) {
  PetscInt first = 0, end = 0;
  const PetscInt* starts = nullptr;
  check(MatGetOwnershipRange(matrix, &first, &end));
  check(MatGetOwnershipRangesColumn(matrix, &starts));
  const PetscInt first_column = starts[communicator.rank()], own = starts[communicator.rank() + 1] - first_column;
  std::map<PetscInt, int> known;
  std::vector<OwnedEntry> ghosts;
  const auto local_column = [&](PetscInt column) {
    if (column >= first_column && column < first_column + own) return static_cast<int>(column - first_column);
    const auto [found, is_new] = known.try_emplace(column, own + std::ssize(ghosts));
    if (is_new) {
      const PetscInt* start = std::upper_bound(starts, starts + communicator.size(), column) - 1;
      ghosts.push_back({static_cast<int>(start - starts), static_cast<int>(column - *start)});
    }
    return found->second;
  };
  HostRows rows;
  std::vector<std::pair<int, double>> entries;
  for (PetscInt row = first; row < end; ++row) {
    PetscInt length = 0;
    const PetscInt* columns = nullptr;
    const double* values = nullptr;
    check(MatGetRow(matrix, row, &length, &columns, &values));
    entries.clear();
    for (PetscInt k = 0; k < length; ++k) entries.emplace_back(local_column(columns[k]), values[k]);
    check(MatRestoreRow(matrix, row, &length, &columns, &values));
    if (!std::ranges::is_sorted(entries)) std::ranges::sort(entries);
    for (const auto& [column, value] : entries) {
      rows.columns.push_back(column);
      rows.values.push_back(value);
    }
    rows.offsets.push_back(std::ssize(rows.columns));
  }
  const MatrixShape shape{static_cast<int>(end - first), static_cast<int>(own + std::ssize(ghosts))};
  return {{device, shape, rows}, std::move(ghosts), communicator};
}

}  // namespace lobatto::petsc
