#include "solvers/direct/package_settings.h"

#include <dlfcn.h>
#include <sys/mman.h>

#include <cstddef>
#include <cstdint>

#include "base/petsc.h"

namespace lobatto::direct {
namespace {

/// Null if no library that PETSc has brought has it.
template <class Type>
Type* loaded(const char* name) {
  return reinterpret_cast<Type*>(dlsym(RTLD_DEFAULT, name));
}

using Allocator = void* (*)(std::size_t);
Allocator plain_allocator = nullptr;

/// Linux clears small pages so slowly that it would add a fifth to a factorisation.
void* allocate_in_huge_pages(std::size_t bytes) {
  constexpr std::size_t page = 4096, least = std::size_t{4} << 20;
  void* memory = plain_allocator(bytes);
  if (memory != nullptr && bytes >= least) {
    const std::size_t lead = reinterpret_cast<std::uintptr_t>(memory) % page;
    madvise(static_cast<char*>(memory) - lead, lead + bytes, MADV_HUGEPAGE);
  }
  return memory;
}

/// Gives SuiteSparse an allocator, and returns the one that it had; null without SuiteSparse.
Allocator exchange_allocator(Allocator allocator) {
  Allocator before = nullptr;
  if (const auto get = loaded<Allocator()>("SuiteSparse_config_malloc_func_get")) {
    before = get();
    loaded<void(Allocator)>("SuiteSparse_config_malloc_func_set")(allocator);
  } else if (const auto first_member = loaded<Allocator>("SuiteSparse_config")) {  // before version 6
    before = *first_member;
    *first_member = allocator;
  }
  return before;
}

void set_openmp_levels(int levels) { loaded<void(int)>("omp_set_max_active_levels")(levels); }

void set_openmp_threads(int threads) { loaded<void(int)>("omp_set_num_threads")(threads); }

}  // namespace

PackageSettings::PackageSettings(bool is_distributed) {
  set_option("-direct_mat_cholmod_nmethods", "1");  // our order
  set_option("-direct_mat_cholmod_print", "0");     // a negative pivot is ours to report
  set_option("-direct_mat_cholmod_final_asis", "false");
  set_option("-direct_mat_cholmod_final_ll", "true");                   // L D Lᵀ would pass a negative pivot
  set_option("-direct_mat_mumps_icntl_7", is_distributed ? "7" : "2");  // on one rank, an order that repeats
  set_option("-direct_mat_mumps_icntl_14", "50");                       // per cent of spare workspace
#ifdef PETSC_USE_SUITESPARSE_GPU
  set_option("-direct_mat_cholmod_useGPU", "0");  // it would take a GPU of its own choice, and most of its memory
#endif

  plain_allocator = exchange_allocator(allocate_in_huge_pages);
  // CHOLMOD starts four OpenMP threads for its short loops, whatever cores the rank has, and they only spin.
  if (const auto get = loaded<int()>("omp_get_max_active_levels")) {
    openmp_levels_ = get();
    set_openmp_levels(0);
    // A threaded MUMPS plans for as many threads as OpenMP promises, and would wait for ever for those that never
    // start.
    openmp_threads_ = loaded<int()>("omp_get_max_threads")();
    set_openmp_threads(1);
  }
}

PackageSettings::~PackageSettings() {
  if (openmp_levels_ >= 0) {
    set_openmp_levels(openmp_levels_);
    set_openmp_threads(openmp_threads_);
  }
  exchange_allocator(plain_allocator);
  for (const char* name : options_) static_cast<void>(PetscOptionsClearValue(nullptr, name));
}

void PackageSettings::set_option(const char* name, const char* value) {
  if (petsc::user_gave(name)) return;
  petsc::check(PetscOptionsSetValue(nullptr, name, value));
  options_.push_back(name);
}

}  // namespace lobatto::direct
