#pragma once

#include <initializer_list>
#include <memory>
#include <string>
#include <vector>

#include "backends/device.h"
#include "backends/jit/compiler.h"

namespace lobatto {

enum class Vendor { cuda, hip };

struct GpuInfo {
  Vendor vendor = Vendor::cuda;
  std::string name;
  std::string architecture;  ///< such as "sm_90" or "gfx90a"
  int warp_size = 0;
  int multiprocessors = 0;
  int max_threads = 0;       ///< of a block
  int max_shared_bytes = 0;  ///< of a block
  std::string address{};     ///< on the PCI bus: it tells a node's GPUs apart, however each rank numbers them
  std::string driver{};      ///< such as "CUDA 13.0"
};

/// What NVIDIA's multiprocessors share among their resident blocks.
constexpr int multiprocessor_registers = 64 * 1024;
constexpr int multiprocessor_threads = 2048;

/// A loaded kernel, with the size of its blocks. Blocks and grids are one-dimensional.
struct GpuKernel {
  void* function = nullptr;
  int threads = 0;
  int shared_bytes = 0;
};

/// The GPU of either vendor. Kernels are written with the macros of kernels/gpu/launch.h.
class GpuDevice : public Device {
 public:
  virtual const GpuInfo& info() const = 0;
  virtual Compiler& compiler() = 0;

  /// An extern "C" kernel of a finished build. Throws KernelFailure if it did not compile or such blocks do not fit.
  virtual GpuKernel load(const Build& build, const std::string& name, int threads, int shared_bytes) = 0;

  /// Queues a kernel; `arguments` point to its parameters. Throws KernelFailure if the launch is refused.
  virtual void launch(const GpuKernel& kernel, int blocks, std::initializer_list<const void*> arguments) = 0;

  /// concurrently() spreads its work over this many streams.
  static constexpr int stream_slots = 4;
  /// Which of them takes the work that is queued now: 0 outside concurrently(). Work in one slot runs in order, so it
  /// may share scratch memory.
  virtual int stream_slot() const = 0;
  /// That slot's CUstream or hipStream_t.
  virtual void* native_stream() const = 0;
};

/// What a rank finds of one vendor's software.
struct GpuRuntime {
  bool is_installed = false;  ///< the file of its driver or runtime exists, whether or not it loads
  std::string library;        ///< the description of that library, if it loads
  std::string absence;        ///< why its GPUs cannot be used; empty if they can
};

GpuRuntime gpu_runtime(Vendor vendor);

/// The GPUs that this vendor's driver shows this rank.
std::vector<GpuInfo> visible_gpus(Vendor vendor);

/// Why this vendor's GPUs cannot be used on this rank; empty if they can.
std::string gpu_absence(Vendor vendor);

/// Starts the driver, and the GPU that open_gpu takes for the rank with this place on its node. That is most of the
/// time of opening it, and any thread may do it. False if there is no GPU to use.
bool start_gpu(Vendor vendor, int place);

/// Takes a GPU by this rank's place on its node, and asks its compiler for every loop in loop_kinds(); those can run
/// after the compiler's next finish(). Collective.
std::unique_ptr<GpuDevice> open_gpu(Vendor vendor, const Communicator& communicator);

}  // namespace lobatto
