// When hypre runs out of memory it calls MPI_Abort, without a word. MPI's profiling interface lets us speak first.

#include <dlfcn.h>
#include <mpi.h>

#include "base/environment.h"
#include "base/error.h"

namespace lobatto {
namespace {

bool hypre_ran_out_of_memory() {
  constexpr int memory_flag = 2;  // HYPRE_ERROR_MEMORY; PETSc may have been built without hypre
  const auto flags = reinterpret_cast<int (*)()>(dlsym(RTLD_DEFAULT, "HYPRE_GetError"));
  return flags != nullptr && (flags() & memory_flag) != 0;
}

}  // namespace
}  // namespace lobatto

extern "C" int MPI_Abort(MPI_Comm comm, int errorcode) {
  if (!lobatto::hypre_ran_out_of_memory()) return PMPI_Abort(comm, errorcode);
  const lobatto::Error error = lobatto::out_of_host_memory();
  lobatto::print_error(error);
  return PMPI_Abort(comm, static_cast<int>(error.status()));
}
