#pragma once

#include <petscmat.h>

#include "base/communicator.h"
#include "base/petsc.h"
#include "mesh/sparse_rows.h"

namespace lobatto::petsc {

using Matrix = Owned<Mat, MatDestroy>;
using Vector = Owned<Vec, VecDestroy>;

/// As check(), for a call that the user's PETSc options steer: its failure is an input Error.
void check_options(PetscErrorCode code);

template <class Handle>
bool has_type(Handle object, const char* type) {
  PetscBool same = PETSC_FALSE;
  check(PetscObjectTypeCompare(reinterpret_cast<PetscObject>(object), type, &same));
  return same == PETSC_TRUE;
}

/// Throws an Error on every rank if some rank's `count` of `things` is too large for a PetscInt. Collective.
void require_index_range(std::int64_t count, const char* things, const Communicator& communicator);

/// A copy of a square matrix whose columns are divided among the ranks as its rows are. Collective.
Matrix copy_matrix(const SparseRows& matrix, const Communicator& communicator);

}  // namespace lobatto::petsc
