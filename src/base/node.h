#pragma once

#include "base/communicator.h"

namespace lobatto {

/// This rank's place among those on its node, which decides its GPU. Collective.
inline int rank_on_node(const Communicator& communicator) {
  MPI_Comm node = MPI_COMM_NULL;
  MPI_Comm_split_type(communicator.handle(), MPI_COMM_TYPE_SHARED, communicator.rank(), MPI_INFO_NULL, &node);
  const int rank = Communicator(node).rank();
  MPI_Comm_free(&node);
  return rank;
}

}  // namespace lobatto
