#include "base/petsc_gpu.h"

#include <dlfcn.h>
#include <petscsys.h>

#include <algorithm>
#include <filesystem>

#include "base/file_contents.h"
#include "base/node.h"
#include "base/petsc.h"
#include "base/process.h"

namespace lobatto::petsc {
namespace {

bool was_built_with(const char* package) {
  PetscBool has = PETSC_FALSE;
  check(PetscHasExternalPackage(package, &has));
  return has == PETSC_TRUE;
}

/// The text of all the places where PetscInitialize will look for options. It reads the variables and files on rank 0.
std::string users_option_text(const std::vector<std::string>& options, const Communicator& world) {
  std::string text;
  if (world.is_root()) {
    text.append(variable_text("PETSC_OPTIONS")).append(variable_text("PETSC_OPTIONS_YAML"));
    const std::filesystem::path home = variable_text("HOME");
    text += contents_of(home / ".petscrc") + contents_of(".petscrc") + contents_of("petscrc");
  }
  world.broadcast(text);
  for (const std::string& option : options) text.append(" ").append(option);
  return text;
}

/// As the runtime that PETSc is linked with counts them; 0 if it cannot.
int visible_gpus() {
  const char* name = was_built_with("hip") ? "hipGetDeviceCount" : "cudaGetDeviceCount";
  const auto count_gpus = reinterpret_cast<int (*)(int*)>(dlsym(RTLD_DEFAULT, name));
  int count = 0;
  return count_gpus != nullptr && count_gpus(&count) == 0 ? count : 0;
}

}  // namespace

void set_gpu_defaults(const std::vector<std::string>& options, const Communicator& world) {
  if (!std::ranges::any_of(std::vector{"cuda", "hip", "sycl"}, was_built_with)) return;
  const int place = rank_on_node(world);
  const std::string given = users_option_text(options, world);
  const auto mentions = [&](const char* word) { return given.find(word) != std::string::npos; };
  // PetscInitialize replaces these values with the user's.
  const auto set = [](const char* name, const std::string& value) {
    check(PetscOptionsSetValue(nullptr, name, value.c_str()));
  };

  if (given.empty()) return set("-device_enable", "none");
  // Otherwise PETSc aborts on taking a GPU, unless MPI is GPU-aware. The option has a second name, which ends like
  // this.
  if (!mentions("use_gpu_aware_mpi")) set("-use_gpu_aware_mpi", "0");
  // PETSc refuses a choice of device together with -device_enable none, which a file of options may hold too.
  if (mentions("device_enable") || mentions("options_file")) return;
  // PETSc would choose by the rank in the whole job, and make that GPU the current one for our kernels too.
  if (const int gpus = visible_gpus(); gpus > 0) set("-device_select", std::to_string(place % gpus));
}

bool has_host_hypre() {
#if defined(PETSC_HAVE_HYPRE) && !defined(PETSC_HAVE_HYPRE_DEVICE)
  // The loader may have found another build of hypre than PETSc was configured with. Only those for GPUs have this.
  return dlsym(RTLD_DEFAULT, "hypre_DeviceDataCreate") == nullptr;
#else
  return false;
#endif
}

}  // namespace lobatto::petsc
