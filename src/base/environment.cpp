#include "base/environment.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <thread>
#include <utility>

#include "base/communicator.h"
#include "base/log.h"
#include "base/petsc.h"
#include "base/petsc_gpu.h"
#include "base/threads.h"

namespace lobatto {
namespace {

/// How long a failed rank waits for the others to fail too.
constexpr std::chrono::seconds patience{10};

bool completes_in_time(MPI_Request& request) {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  int complete = 0;
  while (MPI_Test(&request, &complete, MPI_STATUS_IGNORE), !complete && std::chrono::steady_clock::now() < deadline)
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  return complete != 0;
}

/// Lets the lowest failed rank speak. When only some ranks failed, each tells the higher ones to keep quiet, which
/// needs no help from the rest.
void report(const Error& error, const Communicator& failures) {
  MPI_Request all_failed = MPI_REQUEST_NULL;
  MPI_Ibarrier(failures.handle(), &all_failed);
  if (completes_in_time(all_failed)) {
    if (failures.is_root()) print_error(error);
    return;
  }
  for (int rank = failures.rank() + 1; rank < failures.size(); ++rank) {
    MPI_Request sent = MPI_REQUEST_NULL;
    MPI_Isend(nullptr, 0, MPI_BYTE, rank, 0, failures.handle(), &sent);
    MPI_Request_free(&sent);
  }
  MPI_Request lower_rank_failed = MPI_REQUEST_NULL;
  MPI_Irecv(nullptr, 0, MPI_BYTE, MPI_ANY_SOURCE, 0, failures.handle(), &lower_rank_failed);
  if (!failures.is_root() && completes_in_time(lower_rank_failed))
    std::this_thread::sleep_for(3 * patience);  // that rank ends the job meanwhile
  print_error(error);
  MPI_Abort(MPI_COMM_WORLD, static_cast<int>(error.status()));
}

bool has_launcher() {
  constexpr std::array names{"OMPI_COMM_WORLD_SIZE", "PMIX_RANK", "PMI_RANK", "SLURM_STEP_ID", "ALPS_APP_PE"};
  return std::any_of(names.begin(), names.end(), [](const char* name) { return std::getenv(name) != nullptr; });
}

/// For Open MPI in a process that no launcher started, unless the user has set them.
constexpr std::pair<const char*, const char*> settings_when_alone[] = {
    // All such runs would share one scratch folder, and one that ends would remove it under one that starts.
    {"OMPI_MCA_orte_create_session_dirs", "0"},
    // One rank needs no network and no map of the machine's devices. Looking for them takes a quarter of a second.
    {"OMPI_MCA_pml", "ob1"},
    {"OMPI_MCA_btl", "self"},
    {"OMPI_MCA_osc", "^ucx"},
    {"HWLOC_PLUGINS_PATH", ""},
    {"HWLOC_COMPONENTS", "-linuxio,-pci,-x86"}};

void start_mpi() {
  // Without a launcher, OpenMPI would otherwise start a daemon, which costs a third of a second.
  setenv("OMPI_MCA_ess_singleton_isolated", "1", 0);
  // We use no shared file pointers. For them, Open MPI would make and lock a file for each rank at every checkpoint.
  setenv("OMPI_MCA_sharedfp", "^lockedfile,individual", 0);
  std::vector<const char*> ours;
  if (!has_launcher())
    for (const auto& [name, value] : settings_when_alone)
      if (std::getenv(name) == nullptr && setenv(name, value, 0) == 0) ours.push_back(name);
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  for (const char* name : ours) unsetenv(name);  // the launchers that a study starts must not inherit them
}

/// OpenBLAS would use every core in every rank, and its results depend on how many that is.
void give_blas_one_thread() {
  if (std::getenv("OPENBLAS_NUM_THREADS") != nullptr) return;
  if (void* set = dlsym(RTLD_DEFAULT, "openblas_set_num_threads")) reinterpret_cast<void (*)(int)>(set)(1);
}

}  // namespace

std::string_view version() { return LOBATTO_VERSION; }

void print_error(const Error& error) {
  log::end_progress();
  fmt::print(stderr, "{}\n", error.what());
}

Environment::Environment(const std::vector<std::string>& petsc_options) : arguments_{"lobatto", "-no_signal_handler"} {
  // Scotch 7 would start a thread on every core in every rank, which is slower, and cuts differently each time.
  setenv("SCOTCH_PTHREAD_NUMBER", "1", 0);
  give_blas_one_thread();
  start_mpi();
  share_cores(Communicator::world());
  petsc::set_gpu_defaults(petsc_options, Communicator::world());

  arguments_.insert(arguments_.end(), petsc_options.begin(), petsc_options.end());
  for (std::string& argument : arguments_) pointers_.push_back(argument.data());
  int count = static_cast<int>(pointers_.size());
  pointers_.push_back(nullptr);
  char** vector = pointers_.data();
  if (PetscInitialize(&count, &vector, nullptr, nullptr) != 0)
    MPI_Abort(MPI_COMM_WORLD, static_cast<int>(ExitStatus::bad_input));
  petsc::capture_errors();
}

Environment::~Environment() {
  PetscFinalize();
  MPI_Finalize();
}

int guarded_main(const std::function<ExitStatus()>& work, const std::vector<std::string>& petsc_options) {
  const Environment environment(petsc_options);
  MPI_Comm failures = MPI_COMM_NULL;
  MPI_Comm_dup(MPI_COMM_WORLD, &failures);
  ExitStatus status = ExitStatus::done;
  try {
    status = work();
  } catch (const std::exception&) {
    const Error error = current_error();
    report(error, Communicator(failures));
    status = error.status();
  }
  MPI_Comm_free(&failures);
  return static_cast<int>(status);
}

}  // namespace lobatto
