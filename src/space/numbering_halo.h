#pragma once

#include <vector>

#include "base/phase.h"
#include "space/space.h"

namespace lobatto {

/// `sent` and the result are [entry of halo.nodes][component]. Collective.
template <class T>
std::vector<T> swap_with_neighbours(const Communicator& communicator, const HaloPlan& halo, const std::vector<T>& sent,
                                    int components = 1) {
  constexpr int tag = 7301;
  std::vector<T> received(sent.size());
  std::vector<MPI_Request> requests(2 * halo.ranks.size());
  for (std::size_t i = 0; i < halo.ranks.size(); ++i) {
    const std::size_t start = static_cast<std::size_t>(halo.offsets[i]) * components;
    const int count = (halo.offsets[i + 1] - halo.offsets[i]) * components;
    MPI_Irecv(&received[start], count, mpi_type<T>(), halo.ranks[i], tag, communicator.handle(), &requests[2 * i]);
    MPI_Isend(&sent[start], count, mpi_type<T>(), halo.ranks[i], tag, communicator.handle(), &requests[2 * i + 1]);
    Phase::count_message(count * sizeof(T));
  }
  MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE);
  return received;
}

}  // namespace lobatto
