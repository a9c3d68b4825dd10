#include "run/accuracy/room.h"

#include <sys/resource.h>

#include <algorithm>
#include <array>
#include <limits>
#include <string>

#include "backends/gpu/gpu_memory.h"
#include "run/stage/memory_use.h"
#include "solvers/direct/cost_model.h"

namespace lobatto {
namespace {

/// The rest is left for what grows faster than the unknowns, and for ranks that get more than their share.
constexpr double usable_share = 0.8;

/// A rank numbers the nodes of its cells with 32 bits, and tetrahedra list each node several times.
constexpr double most_dofs_of_rank = 3e8;

constexpr double no_limit = std::numeric_limits<double>::infinity();

/// Like the peaks of memory, these belong to the process.
struct MemoryRecord {
  double resident_at_rest = 0, mapped_at_rest = 0;
  double largest_use = 0;   ///< of all ranks, beyond what they need at rest
  double largest_dofs = 0;  ///< the most unknowns that are known to fit in that
};

MemoryRecord& memory_record() {
  static MemoryRecord record;
  return record;
}

/// The factor by which the part of the peak that grows may do so.
double growth_within(double limit, double peak, double at_rest) {
  return usable_share * std::max(limit - at_rest, 0.0) / std::max(peak - at_rest, 1e6);
}

/// A communicator that is freed at the end of its scope.
class Neighbours {
 public:
  /// The ranks on this one's node.
  explicit Neighbours(const Communicator& all) {
    MPI_Comm_split_type(all.handle(), MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &handle_);
  }
  /// Those of them that name the same GPU.
  Neighbours(const Neighbours& node, const std::string& gpu) {
    MPI_Comm_split(node.handle_, static_cast<int>(std::hash<std::string>()(gpu) >> 34U), 0, &handle_);
  }
  Neighbours(const Neighbours&) = delete;
  Neighbours& operator=(const Neighbours&) = delete;
  ~Neighbours() { MPI_Comm_free(&handle_); }

  Communicator ranks() const { return Communicator(handle_); }

 private:
  MPI_Comm handle_ = MPI_COMM_NULL;
};

/// What the shell lets this process have.
double limit_of_process() {
  double bytes = no_limit;
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA})
    if (rlimit limit{}; getrlimit(resource, &limit) == 0) bytes = std::min(bytes, static_cast<double>(limit.rlim_cur));
  return bytes;
}

double room_on_host(const Neighbours& node) {
  const MemoryRecord& record = memory_record();
  std::array sums{own_bytes("VmHWM:"), own_bytes("VmRSS:"), record.resident_at_rest};
  node.ranks().reduce(std::span<double>(sums), MPI_SUM);
  const auto [peak, resident, at_rest] = sums;
  const double of_process = limit_of_process(), of_host = host_memory_bytes();
  // Other programs keep what they have.
  const double of_node = std::min(of_host < of_process ? of_host : of_host * node.ranks().size(),
                                  resident + bytes_listed("/proc/meminfo", "MemAvailable:", no_limit));
  return std::min(growth_within(of_node, peak, at_rest),
                  growth_within(of_process, own_bytes("VmPeak:"), record.mapped_at_rest));
}

double room_on_gpu(Device& device, const Neighbours& node) {
  const GpuMemory memory = memory_of_gpu(device);
  const Neighbours sharing(node, memory.address);
  const Communicator ranks = sharing.ranks();
  // The last rank to ask has seen all the others give their spare blocks back.
  const double limit = ranks.max(static_cast<double>(memory.free_bytes)) + ranks.sum<double>(memory.held_bytes);
  return growth_within(limit, ranks.sum<double>(device.peak_bytes()), 0);
}

}  // namespace

void note_memory_at_rest() {
  memory_record().resident_at_rest = own_bytes("VmRSS:");
  memory_record().mapped_at_rest = own_bytes("VmSize:");
}

double room_to_grow(Backend& backend) {
  const Neighbours node(backend.communicator());
  double room = room_on_host(node);
  if (!backend.device().is_host()) room = std::min(room, room_on_gpu(backend.device(), node));
  return backend.communicator().min(room);
}

double room_to_grow(Backend& backend, std::int64_t dofs) {
  const Communicator& communicator = backend.communicator();
  MemoryRecord& record = memory_record();
  const double use = communicator.sum(own_bytes("VmHWM:") - record.resident_at_rest +
                                      static_cast<double>(backend.device().peak_bytes()));
  const double own = std::max(static_cast<double>(dofs), 1.0);
  record.largest_dofs = use > 1.1 * record.largest_use ? own : std::max(record.largest_dofs, own);
  record.largest_use = use;
  return std::min(room_to_grow(backend) * record.largest_dofs, most_dofs_of_rank * communicator.size()) / own;
}

}  // namespace lobatto
