#pragma once

#include <span>
#include <vector>

#include "backends/message_array.h"
#include "base/exchange.h"
#include "operators/sparse/distributed_matrix.h"

namespace lobatto::amg {

/// Fetches the entries of a distributed vector that a rank's rows need from other ranks.
template <class Real>
class GhostExchange {
 public:
  /// `wanted` is ascending. Collective.
  GhostExchange(std::span<const OwnedEntry> wanted, Device& device, const Communicator& communicator);

  /// Work that is queued between these two overlaps the messages. Neighbours must call both, too.
  void begin(const Real* owned);
  /// The wanted entries, in the device's memory, for work that is queued before the next begin().
  const Real* finish();

 private:
  struct Message {
    int rank, first, count;
  };

  static std::vector<Message> messages_of(const Mail<int>& indices);
  void post();

  Device* device_;
  MPI_Comm communicator_;
  std::vector<Message> sends_, receives_;
  std::vector<MPI_Request> requests_;
  Array<int> sent_indices_;
  MessageArray<Real> outbox_, inbox_;
  Array<Real> ghosts_;  ///< a copy of the inbox, if that is pinned
};

}  // namespace lobatto::amg
