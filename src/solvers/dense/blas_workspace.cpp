#include "solvers/dense/blas_workspace.h"

// clang-format off
#include <petscsys.h>
#include <petscblaslapack.h>
// clang-format on

#include <dlfcn.h>
#include <sys/mman.h>

#include <cstddef>
#include <new>

namespace lobatto {
namespace {

/// Its 128 MiB on x86-64, and a margin.
constexpr std::size_t workspace_bytes = std::size_t{130} << 20;

bool has_room_for(std::size_t bytes) {
  void* trial = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return trial != MAP_FAILED && munmap(trial, bytes) == 0;
}

}  // namespace

void reserve_blas_workspace(const Communicator& communicator) {
  static bool is_needed = dlsym(RTLD_DEFAULT, "openblas_get_config") != nullptr;
  communicator.together([] {
    if (!is_needed) return;
    if (!has_room_for(workspace_bytes)) throw std::bad_alloc();
    PetscBLASInt size = 1, failure = 0;
    double matrix = 1;
    LAPACKpotrf_("U", &size, &matrix, &size, &failure);
    is_needed = false;
  });
}

}  // namespace lobatto
