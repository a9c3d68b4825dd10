#pragma once

#include <string>
#include <vector>

#include "base/communicator.h"

namespace lobatto::petsc {

/// We give PETSc only host data, so a PETSc that was built for GPUs is kept off them. If the user has PETSc options,
/// which may ask for a GPU, it may take this rank's. Call it before PetscInitialize, with the options after --.
/// Collective.
void set_gpu_defaults(const std::vector<std::string>& options, const Communicator& world);

/// Whether PETSc has hypre, and runs it on the host. To make any preconditioner of a hypre that was built for GPUs,
/// PETSc takes a GPU, and fails if there is none; hypre then works in that GPU's memory, beside our own arrays.
bool has_host_hypre();

}  // namespace lobatto::petsc
