#include "solvers/amg/petsc_objects.h"

#include <fmt/core.h>

#include <limits>
#include <stdexcept>
#include <vector>

#include "base/error.h"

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

Matrix copy_matrix(const SparseRows& matrix, const Communicator& communicator) {
  require_index_range(matrix.global_rows, "matrix rows", communicator);
  require_index_range(matrix.offsets.back(), "matrix entries on one rank", communicator);
  const auto rows = static_cast<PetscInt>(matrix.rows());
  const std::vector<PetscInt> offsets(matrix.offsets.begin(), matrix.offsets.end());
  const std::vector<PetscInt> columns(matrix.columns.begin(), matrix.columns.end());
  Matrix copy;
  check(MatCreate(communicator.handle(), copy.out()));
  check(MatSetSizes(copy.get(), rows, rows, PETSC_DETERMINE, PETSC_DETERMINE));
  check(MatSetType(copy.get(), MATAIJ));
  // PETSc ignores the call that does not suit the number of ranks.
  check(MatSeqAIJSetPreallocationCSR(copy.get(), offsets.data(), columns.data(), matrix.values.data()));
  check(MatMPIAIJSetPreallocationCSR(copy.get(), offsets.data(), columns.data(), matrix.values.data()));
  return copy;
}

}  // namespace lobatto::petsc
