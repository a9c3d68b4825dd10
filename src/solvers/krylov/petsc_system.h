#pragma once

#include <functional>
#include <span>

#include "operators/operator.h"
#include "solvers/krylov/petsc_krylov.h"
#include "solvers/preconditioners/preconditioner.h"

namespace lobatto {

/// Our operator as PETSc sees it: owned entries on the host, with the identity at the fixed ones. `preconditioner` sets
/// ours up, and may give null for none. `matrix` must outlive the result.
PetscKrylov::System petsc_system(const Form& form, Operator<double>& matrix,
                                 std::function<Preconditioner*()> preconditioner);

void download_owned(const Dofs& dofs, const Array<double>& vector, std::span<double> owned);

/// Also gives shared nodes their owners' values, and zeroes the fixed entries. Collective.
void upload_owned(Dofs& dofs, std::span<const double> owned, Array<double>& vector);

}  // namespace lobatto
