#include "run/accuracy/room.h"

#include "run/stage/summary.h"
#include "solvers/direct/cost_model.h"

namespace lobatto {

double room_to_grow(Backend& backend) {
  return backend.communicator().min(0.8 * host_memory_bytes() / static_cast<double>(peak_resident_bytes()));
}

}  // namespace lobatto
