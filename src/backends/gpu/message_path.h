#pragma once

#include <string>

#include "backends/gpu/gpu_device.h"
#include "base/communicator.h"

namespace lobatto {

/// Whether MPI is handed buffers in the GPU's memory, or pinned ones on the host. The same on every rank.
struct MessagePath {
  enum class Finding {
    works,         ///< a trial message between GPU buffers arrived intact
    switched_off,  ///< by LOBATTO_GPU_AWARE_MPI=off
    not_offered,   ///< the MPI library does not claim to know this vendor's memory, so nothing was tried
    failed,        ///< it claimed so, or LOBATTO_GPU_AWARE_MPI=on said so, but the trial failed
  };

  Finding finding = Finding::not_offered;
  std::string reason;  ///< a clause, for the user
  std::string remedy;  ///< a sentence; empty if it works

  bool takes_device_buffers() const { return finding == Finding::works; }
};

/// Asks the MPI library, and then tries it, with a trap set for host access to the buffers, so that it cannot crash.
/// LOBATTO_GPU_AWARE_MPI is `auto`, `off`, or `on` to try whatever the library says; anything else is an input Error.
/// If the trial hangs, every rank exits after LOBATTO_GPU_AWARE_MPI_SECONDS, and rank 0 says why. One rank sends to
/// itself. Collective.
MessagePath probe_message_path(GpuDevice& device, const Communicator& communicator);

/// Whether the probe finds that device buffers work; a failed trial is announced. Collective.
bool choose_device_messages(GpuDevice& device, const Communicator& communicator);

}  // namespace lobatto
