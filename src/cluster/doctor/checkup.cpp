#include "cluster/doctor/checkup.h"

#include <fmt/core.h>

#include <array>
#include <cstdlib>

#include "backends/choice/open_backend.h"
#include "backends/choice/runtimes.h"
#include "backends/cpu/compiler_choice.h"
#include "base/environment.h"
#include "base/exchange.h"
#include "base/petsc.h"
#include "bench/bake_off.h"
#include "bench/timing.h"
#include "operators/operator.h"

namespace lobatto {
namespace {

/// Shared memory and InfiniBand take some tens of microseconds at most; TCP and crowded cores take longer than this.
constexpr double slow_halo_seconds = 300e-6;

std::string mpi_version() {
  std::array<char, MPI_MAX_LIBRARY_VERSION_STRING> text{};
  int length = 0;
  MPI_Get_library_version(text.data(), &length);
  const std::string all = text.data();
  return all.substr(0, all.find_first_of(",\n"));
}

std::string petsc_version() {
  PetscInt first = 0, second = 0, third = 0;
  petsc::check(PetscGetVersionNumber(&first, &second, &third, nullptr));
#ifdef PETSC_HAVE_HYPRE
  constexpr const char* hypre = "with";
#else
  constexpr const char* hypre = "without";
#endif
  return fmt::format("{}.{}.{}, {}-bit indices, {} hypre", first, second, third, 8 * sizeof(PetscInt), hypre);
}

/// A launcher of another MPI starts each rank as a job of its own.
void check_launcher(const Communicator& communicator, std::vector<Finding>& findings) {
  for (const char* name : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"}) {
    const char* value = std::getenv(name);
    if (value == nullptr) continue;
    if (const long started = std::strtol(value, nullptr, 10); started > communicator.size())
      findings.push_back(
          {"launcher", fmt::format("the launcher started {} ranks, but MPI sees {}", started, communicator.size()),
           "Use the mpirun of the MPI that lobatto was built with, or give srun --mpi=pmix or --mpi=pmi2."});
    return;
  }
}

/// A Laplacian with about a thousand nodes a rank, so that its halo's time is all latency.
void try_operator(Backend& backend, Checkup& checkup) {
  const Communicator& communicator = backend.communicator();
  const BakeOff bake_off({.degree = 2, .dofs = 1000.0 * communicator.size()}, backend);
  Operator<double> matrix(bake_off.form());
  bake_off.verify([&](const Array<double>& x, Array<double>& y) { matrix.apply(x, y); });
  if (communicator.size() == 1) return;

  Dofs& dofs = matrix.test();
  Array<double> vector = dofs.zeros<double>();
  checkup.halo_seconds = median_seconds(backend, [&] { dofs.spread_owned(vector); });
  checkup.sum_seconds = median_seconds(backend, [&] { communicator.sum(1.0); });
  if (*checkup.halo_seconds > slow_halo_seconds)
    checkup.findings.push_back(
        {"halo_latency", fmt::format("a small halo exchange takes {:.0f} microseconds", 1e6 * *checkup.halo_seconds),
         "Give each rank a core and a GPU of its own, and build with the site's MPI, which knows its network."});
}

}  // namespace

Checkup examine(const std::string& backend_name, const Communicator& communicator) {
  Checkup checkup;
  const std::vector<std::string> compiler = choose_host_compiler(communicator).command;
  checkup.versions = {{"lobatto", std::string(version())},
                      {"built_with", __VERSION__},
                      {"mpi", mpi_version()},
                      {"petsc", petsc_version()},
                      {"kernel_compiler", compiler.empty() ? "none" : compiler.front()}};
  const std::unique_ptr<Backend> backend = open_backend(backend_name, communicator);
  checkup.backend = backend->name();
  for (const auto& [vendor, family] : gpu_vendors)
    checkup.runtimes.emplace_back(family, agreed_runtime(vendor, communicator));
  check_launcher(communicator, checkup.findings);
  try_operator(*backend, checkup);
  for (const std::string& reason : distinct_texts(communicator, backend->fallbacks()))
    checkup.findings.push_back({"fallback", reason,
                                "Give the job its GPUs, and load the compiler, CUDA or ROCm in it; docs/compilation.md "
                                "lists what is looked for."});

  if (auto* gpu = dynamic_cast<GpuDevice*>(&backend->device())) {
    checkup.versions.back() = {"gpu_driver", gpu->info().driver + ", for " + gpu->info().architecture};
    const MessagePath& path = checkup.message_path.emplace(probe_message_path(*gpu, communicator));
    if (!path.takes_device_buffers())
      checkup.findings.push_back({"gpu_aware_mpi", "halos pass through the host: " + path.reason, path.remedy});
  }
  checkup.ranks = survey_ranks(*backend);
  if (communicator.is_root())
    for (Finding& finding : placement_findings(checkup.ranks)) checkup.findings.push_back(std::move(finding));
  return checkup;
}

}  // namespace lobatto
