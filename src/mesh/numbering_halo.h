#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "mesh/space.h"

namespace lobatto {

/// Adds nodes that `rank` has too. Ranks must come in ascending order.
inline void extend_halo(HaloPlan& halo, int rank, std::span<const std::int32_t> nodes) {
  if (halo.ranks.empty() || halo.ranks.back() != rank) {
    halo.ranks.push_back(rank);
    halo.offsets.push_back(0);
  }
  halo.nodes.insert(halo.nodes.end(), nodes.begin(), nodes.end());
  halo.offsets.back() = static_cast<int>(halo.nodes.size());
}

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
  }
  MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE);
  return received;
}

}  // namespace lobatto
