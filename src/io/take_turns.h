#pragma once

#include <functional>

#include "base/election.h"

namespace lobatto {

/// The ranks that have something to write do so one after another, in order: network file systems garble pages that
/// two hosts write at once. Collective, and throws on every rank.
inline void take_turns(const Communicator& communicator, bool has_some, const std::function<void()>& write) {
  constexpr int tag = 7602;
  const int rank = communicator.rank();
  if (rank > 0) MPI_Recv(nullptr, 0, MPI_BYTE, rank - 1, tag, communicator.handle(), MPI_STATUS_IGNORE);
  FirstError failure;
  try {
    if (has_some) write();
  } catch (const std::exception&) {
    failure.note(rank, current_error);
  }
  if (rank + 1 < communicator.size()) MPI_Send(nullptr, 0, MPI_BYTE, rank + 1, tag, communicator.handle());
  failure.raise(communicator);
}

}  // namespace lobatto
