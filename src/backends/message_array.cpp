#include "backends/message_array.h"

#include "backends/gpu/gpu_device.h"

namespace lobatto {

bool mpi_reaches(const Device& device) {
  const auto* gpu = dynamic_cast<const GpuDevice*>(&device);
  return gpu ? gpu->sends_from_device() : device.is_host();
}

}  // namespace lobatto
