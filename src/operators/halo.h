#pragma once

#include <vector>

#include "backends/message_array.h"
#include "operators/restriction.h"

namespace lobatto {

/// Sums the copies of shared nodes across ranks, in one exchange. Every rank adds them in the order of the ranks, so
/// the copies agree to the bit. Collective between neighbours.
class Halo {
 public:
  Halo(Device& device, const Space& space, int components);

  bool is_empty() const { return plan_->ranks.empty(); }

  /// Call it once the work of the cells on the partition boundary is queued. Work on the other cells may be queued
  /// before finish().
  template <class Real>
  void begin(const Real* vector);

  template <class Real>
  void finish(Real* vector);

 private:
  template <class Real>
  void post();

  Device* device_;
  const HaloPlan* plan_;
  Communicator communicator_;
  int components_;
  Array<int> sent_entries_;
  DeviceIncidence sums_;
  MessageArray<double> outgoing_;
  MessageArray<double> incoming_;
  std::vector<MPI_Request> requests_;
};

}  // namespace lobatto
