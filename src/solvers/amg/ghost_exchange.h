#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "backends/array.h"
#include "base/communicator.h"

namespace lobatto::amg {

/// Fetches the entries of a distributed vector that a rank's rows need from other ranks.
template <class Real>
class GhostExchange {
 public:
  /// `wanted` is ascending; `starts` has each rank's first entry, then their number. Collective.
  GhostExchange(std::span<const std::int64_t> wanted, std::span<const std::int64_t> starts, Device& device,
                const Communicator& communicator);

  /// Work that is queued between these two overlaps the messages. Neighbours must call both, too.
  void begin(const Real* owned);
  /// The wanted entries, in the device's memory, for work that is queued before the next begin().
  const Real* finish();

 private:
  struct Message {
    int rank, first, count;
  };

  static std::vector<Message> messages_of(const std::vector<int>& counts);
  void post();

  Device* device_;
  MPI_Comm communicator_;
  std::vector<Message> sends_, receives_;
  std::vector<MPI_Request> requests_;
  Array<int> sent_places_;
  Array<Real> ghosts_;
  std::optional<PinnedArray<Real>> outbox_, inbox_;  ///< absent without neighbours
};

}  // namespace lobatto::amg
