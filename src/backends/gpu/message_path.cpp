#include "backends/gpu/message_path.h"

#include <dlfcn.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <future>
#include <numeric>
#include <string_view>
#include <thread>

#include "backends/array.h"
#include "backends/grouping.h"
#include "base/environment.h"
#include "base/error.h"
#include "base/log.h"
#include "base/process.h"
#include "base/text.h"

namespace lobatto {
namespace {

constexpr const char* gpu_aware_switch = "LOBATTO_GPU_AWARE_MPI";
constexpr const char* trial_limit_variable = "LOBATTO_GPU_AWARE_MPI_SECONDS";

bool mpi_answers_yes(const char* query) {
  void* function = dlsym(RTLD_DEFAULT, query);
  return function && reinterpret_cast<int (*)()>(function)() == 1;
}

/// Open MPI and MPICH have functions to ask. Cray MPICH and MVAPICH are switched on by variables.
bool mpi_claims_support(Vendor vendor) {
  std::string library(MPI_MAX_LIBRARY_VERSION_STRING, '\0');
  int length = 0;
  MPI_Get_library_version(library.data(), &length);
  const bool is_cuda = vendor == Vendor::cuda;
  if (library.find("CRAY MPICH") != std::string::npos) return variable_text("MPICH_GPU_SUPPORT_ENABLED") == "1";
  if (library.find("MVAPICH") != std::string::npos && variable_text(is_cuda ? "MV2_USE_CUDA" : "MV2_USE_ROCM") == "1")
    return true;
  return is_cuda ? mpi_answers_yes("MPIX_Query_cuda_support")
                 : mpi_answers_yes("MPIX_Query_rocm_support") || mpi_answers_yes("MPIX_Query_hip_support");
}

/// A device's addresses are reserved on the host, as pages that it may not touch. While the trap lives, touching them
/// opens them and is noted. So a copy that MPI should have left to the driver runs to its end, and MPI stays sound.
class HostAccessTrap {
 public:
  HostAccessTrap(void* memory, std::size_t bytes) {
    const std::size_t page = getpagesize(), lead = reinterpret_cast<std::uintptr_t>(memory) % page;
    pages_ = static_cast<char*>(memory) - lead;
    bytes_ = round_up(lead + bytes, page);
    sprung_ = false;
    struct sigaction action {};
    action.sa_sigaction = spring;
    action.sa_flags = SA_SIGINFO;
    sigaction(SIGSEGV, &action, &earlier_);
  }
  HostAccessTrap(const HostAccessTrap&) = delete;
  HostAccessTrap& operator=(const HostAccessTrap&) = delete;
  ~HostAccessTrap() {
    sigaction(SIGSEGV, &earlier_, nullptr);
    if (sprung_) mprotect(pages_, bytes_, PROT_NONE);
  }

  static bool has_sprung() { return sprung_; }

 private:
  static void spring(int /*signal*/, siginfo_t* fault, void* /*context*/) {
    constexpr int open = PROT_READ | PROT_WRITE;
    const char* address = static_cast<const char*>(fault->si_addr);
    const bool is_ours = address >= pages_ && address < pages_ + bytes_ && !sprung_.exchange(true);
    if (is_ours && (pkey_mprotect(pages_, bytes_, open, 0) == 0 || mprotect(pages_, bytes_, open) == 0)) return;
    sigaction(SIGSEGV, &earlier_, nullptr);  // the fault repeats, and goes there
  }

  static inline char* pages_ = nullptr;
  static inline std::size_t bytes_ = 0;
  static inline std::atomic<bool> sprung_ = false;
  static inline struct sigaction earlier_ {};
};

/// Each rank's own, but a bad one is an error on all of them. A first message sets up connections, which takes some
/// seconds in a large job.
double trial_seconds(const Communicator& communicator) {
  const std::string text(variable_text(trial_limit_variable));
  char* end = nullptr;
  const double seconds = text.empty() ? 60 : std::strtod(text.c_str(), &end);
  communicator.together([&] {
    if (!(seconds > 0 && seconds <= 1e6) || (end && *end != '\0'))
      throw input_error({}, fmt::format("{} is {}", trial_limit_variable, in_quotes(text)),
                        "Set it to a number of seconds, such as 60.");
  });
  return seconds;
}

/// Ends the process if it is still alive after so many seconds. A message that hangs can neither be cancelled nor left
/// behind, and the thread that sent it may never return, so the job cannot go on through the host. Only that thread may
/// call MPI_Abort, so each rank ends by itself.
class TrialWatchdog {
 public:
  TrialWatchdog(double seconds, bool speaks)
      : thread_([seconds, speaks, over = over_.get_future()] {
          constexpr double head_start = 5;  // or the launcher might end the rank that speaks before it has
          const std::chrono::duration<double> limit(speaks ? seconds : seconds + head_start);
          if (over.wait_for(limit) == std::future_status::ready) return;
          const Error error = hung_trial(seconds);
          if (speaks) print_error(error);
          std::_Exit(static_cast<int>(error.status()));
        }) {}
  TrialWatchdog(const TrialWatchdog&) = delete;
  TrialWatchdog& operator=(const TrialWatchdog&) = delete;
  ~TrialWatchdog() {
    over_.set_value();
    thread_.join();
  }

 private:
  static Error hung_trial(double seconds) {
    return resource_error(
        fmt::format("MPI hangs: a trial message between GPU buffers has not arrived after {:g} s", seconds),
        fmt::format("If srun has --gpus-per-task, add --gpu-bind=none, so that a node's ranks can reach each other's "
                    "GPUs. Or set {}=off to send through the host, or {} to wait longer.",
                    gpu_aware_switch, trial_limit_variable));
  }

  std::promise<void> over_;
  std::thread thread_;
};

/// Passes so many numbers round the ring of ranks, which crosses both kinds of link: within nodes, and between them.
bool ring_trial_passes(Device& device, int count, double seconds, const Communicator& communicator) {
  const int ranks = communicator.size(), next = (communicator.rank() + 1) % ranks;
  const int previous = (communicator.rank() + ranks - 1) % ranks;
  std::vector<int> numbers(2 * count);
  std::iota(numbers.begin(), numbers.begin() + count, communicator.rank() + 1);
  Array<int> buffer;
  communicator.together([&] { buffer = Array<int>(device, numbers); });
  // It covers the verdict too, since that is where the ranks whose own messages arrive are left waiting.
  const TrialWatchdog watchdog(seconds, communicator.is_root());
  bool passes = false;
  {
    constexpr int tag = 7501;
    const HostAccessTrap trap(buffer.data(), buffer.bytes());
    MPI_Sendrecv(buffer.data(), count, MPI_INT, next, tag, buffer.data() + count, count, MPI_INT, previous, tag,
                 communicator.handle(), MPI_STATUS_IGNORE);
    passes = !HostAccessTrap::has_sprung();
  }
  std::iota(numbers.begin() + count, numbers.end(), previous + 1);
  return communicator.all(passes && buffer.download() == numbers);
}

}  // namespace

MessagePath probe_message_path(GpuDevice& device, const Communicator& communicator) {
  using Finding = MessagePath::Finding;
  const std::string_view wish = variable_text(gpu_aware_switch);
  communicator.together([&] {
    if (!wish.empty() && wish != "auto" && wish != "on" && wish != "off")
      throw input_error({}, fmt::format("{} is '{}'", gpu_aware_switch, wish), "Set it to auto, on or off.");
  });
  if (communicator.any(wish == "off"))
    return {Finding::switched_off, fmt::format("{} is off", gpu_aware_switch), "Unset it to use device buffers."};
  const Vendor vendor = device.info().vendor;
  if (!communicator.all(wish == "on" || mpi_claims_support(vendor)))
    return {
        Finding::not_offered,
        fmt::format("the MPI library does not say that it knows {} memory", vendor == Vendor::cuda ? "CUDA" : "HIP"),
        fmt::format("Load a GPU-aware MPI (on a Cray, set MPICH_GPU_SUPPORT_ENABLED=1), or set {}=on to try this "
                    "one.",
                    gpu_aware_switch)};
  const double seconds = trial_seconds(communicator);
  // A short message is copied by the process itself, where the trap sees it; a long one may be left to the kernel.
  if (ring_trial_passes(device, 16, seconds, communicator) && ring_trial_passes(device, 1 << 16, seconds, communicator))
    return {Finding::works, "a trial message between device buffers arrived intact", ""};
  return {Finding::failed, "MPI failed a trial message between device buffers",
          fmt::format("Check that its transport (UCX or libfabric) was built for the GPU, or set {}=off.",
                      gpu_aware_switch)};
}

bool choose_device_messages(GpuDevice& device, const Communicator& communicator) {
  const MessagePath path = probe_message_path(device, communicator);
  if (path.finding == MessagePath::Finding::failed)
    log::notice(fmt::format("{}, so messages go through the host. {}", path.reason, path.remedy));
  return path.takes_device_buffers();
}

}  // namespace lobatto
