#pragma once

#include <petscmat.h>

#include <optional>
#include <span>
#include <type_traits>
#include <vector>

#include "base/communicator.h"
#include "base/petsc.h"
#include "operators/sparse/distributed_matrix.h"
#include "space/sparse_rows.h"

namespace lobatto::petsc {

using Matrix = Owned<Mat, MatDestroy>;
using Vector = Owned<Vec, VecDestroy>;

/// As check(), for a call that the user's PETSc options steer: its failure is an input Error.
void check_options(PetscErrorCode code);

/// Not for matrices or vectors: a GPU build of PETSc returns subtypes of those, such as mpiaijhipsparse for mpiaij.
template <class Handle>
requires(!std::is_same_v<Handle, Mat> && !std::is_same_v<Handle, Vec>) bool has_type(Handle object, const char* type) {
  PetscBool same = PETSC_FALSE;
  check(PetscObjectTypeCompare(reinterpret_cast<PetscObject>(object), type, &same));
  return same == PETSC_TRUE;
}

/// Throws an Error on every rank if some rank's `count` of `things` is too large for a PetscInt. Collective.
void require_index_range(std::int64_t count, const char* things, const Communicator& communicator);
void require_index_range(const SparseRows& matrix, const Communicator& communicator);

/// A rank's rows in PETSc's integers, with global columns.
struct CompressedRows {
  std::vector<PetscInt> offsets{0};
  std::vector<PetscInt> columns;
  std::vector<double> values;
  int block_size = 1;
  std::optional<PetscInt> own_columns = std::nullopt;  ///< this rank's, if they are not as many as its rows
};

/// Collective.
Matrix copy_matrix(const CompressedRows& matrix, const Communicator& communicator);

/// The same, with its rigid modes as the near null space.
Matrix copy_matrix(SparseRows matrix, const Communicator& communicator);

/// The same, for a scalar matrix of any shape.
Matrix copy_matrix(const DistributedMatrix& matrix);

/// A vector over this rank's `entries`, which must outlive it. Collective.
Vector vector_over(std::span<const double> entries, const Communicator& communicator);

/// A copy of an AIJ matrix of any subtype, with scalar entries.
DistributedMatrix to_device(Mat matrix, Device& device, const Communicator& communicator);

}  // namespace lobatto::petsc
