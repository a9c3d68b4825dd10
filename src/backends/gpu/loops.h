#pragma once

#include <array>
#include <memory>
#include <string>
#include <vector>

#include "backends/array.h"
#include "backends/gpu/gpu_device.h"

namespace lobatto {

/// The kernels of loop_kinds() on one GPU: a module for each header, loaded when it is first used.
class GpuLoops {
 public:
  /// Starts compiling.
  explicit GpuLoops(GpuDevice& device);

  /// As Device::launch_loop.
  void launch(int kind, Index count, const void* body, double* totals);

 private:
  struct Loop {
    std::shared_ptr<const Build> build;
    std::string name;
    int sums = 0;
    GpuKernel kernel;
  };
  struct Scratch {
    Array<double> partials;
    Array<unsigned> arrived;
  };

  void request_module(const std::string& header, std::vector<int> kinds);
  Scratch& current_scratch();

  GpuDevice* device_;
  std::vector<Loop> loops_;
  int most_sums_ = 0;
  int most_blocks_;
  std::array<Scratch, GpuDevice::stream_slots> scratch_;
};

}  // namespace lobatto
