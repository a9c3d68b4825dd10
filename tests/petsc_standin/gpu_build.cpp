// Preloaded, it makes PETSc act as if it and its hypre had been built for CUDA, on a node with two GPUs and an MPI that
// is not GPU-aware. It says on stderr what such a PETSc would do to the GPUs.
#include <dlfcn.h>
#include <petscksp.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <string_view>

namespace {

template <class Result, class... Arguments>
Result call_real(const char* name, Arguments... arguments) {
  return reinterpret_cast<Result (*)(Arguments...)>(dlsym(RTLD_NEXT, name))(arguments...);
}

void require(bool condition, const char* complaint) {
  if (condition) return;
  std::fprintf(stderr, "PETSc aborts: %s\n", complaint);
  std::_Exit(EXIT_FAILURE);
}

std::string option(const char* name, const char* otherwise) {
  std::array<char, 64> value{};
  PetscBool given = PETSC_FALSE;
  require(PetscOptionsGetString(nullptr, nullptr, name, value.data(), value.size(), &given) == 0, "a bad option");
  return given ? value.data() : otherwise;
}

bool has_devices() { return option("-device_enable", "lazy") != "none"; }

/// As PetscDeviceInitialize, which PETSc calls for each of hypre's preconditioners.
void take_gpu() {
  require(has_devices(), "its devices are disabled");
  require(option("-use_gpu_aware_mpi", "1") == "0", "MPI is not GPU-aware");
  std::fprintf(stderr, "PETSc takes GPU %s\n", option("-device_select", "of its own choice").c_str());
}

/// The levels of a GPU build are of the type mpiaijcusparse. This subtype of mpiaij is in every build.
PetscErrorCode levels_in_subtype(const char* function, PC pc, PetscInt* levels, Mat** matrices) {
  auto code = call_real<PetscErrorCode>(function, pc, levels, matrices);
  for (PetscInt i = 0; code == 0 && i < *levels - 1; ++i) {
    Mat& matrix = (*matrices)[i];
    MatType type = nullptr;
    require(MatGetType(matrix, &type) == 0, "a matrix has no type");
    code = MatConvert(matrix, (std::string(type) + "perm").c_str(), MAT_INPLACE_MATRIX, &matrix);
    if (MatGetType(matrix, &type) == 0) std::fprintf(stderr, "PETSc returns %s\n", type);
  }
  return code;
}

}  // namespace

extern "C" {

int cudaGetDeviceCount(int* count) {
  *count = 2;
  return 0;
}

void hypre_DeviceDataCreate() {}

int HYPRE_BoomerAMGCreate(void* solver) {
  take_gpu();
  return call_real<int>("HYPRE_BoomerAMGCreate", solver);
}

int HYPRE_AMSCreate(void* solver) {
  take_gpu();
  return call_real<int>("HYPRE_AMSCreate", solver);
}

int HYPRE_BoomerAMGSetCoarsenType(void* solver, int type) {
  std::fprintf(stderr, "hypre coarsens with method %d\n", type);
  return call_real<int>("HYPRE_BoomerAMGSetCoarsenType", solver, type);
}

PetscErrorCode PetscHasExternalPackage(const char* package, PetscBool* has) {
  const auto code = call_real<PetscErrorCode>("PetscHasExternalPackage", package, has);
  if (std::string_view(package) == "cuda") *has = PETSC_TRUE;
  return code;
}

PetscErrorCode PetscInitialize(int* count, char*** arguments, const char* file, const char* help) {
  const auto code = call_real<PetscErrorCode>("PetscInitialize", count, arguments, file, help);
  require(has_devices() || option("-device_select", "").empty(), "a device is chosen, but all are disabled");
  if (has_devices()) std::fputs("PETSc starts the GPU driver\n", stderr);
  return code;
}

PetscErrorCode PCGetInterpolations(PC pc, PetscInt* levels, Mat** matrices) {
  return levels_in_subtype("PCGetInterpolations", pc, levels, matrices);
}

PetscErrorCode PCGetCoarseOperators(PC pc, PetscInt* levels, Mat** matrices) {
  return levels_in_subtype("PCGetCoarseOperators", pc, levels, matrices);
}

}  // extern "C"
