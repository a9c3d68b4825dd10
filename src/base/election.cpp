#include "base/election.h"

#include <limits>

namespace lobatto {

int rank_with_least(const Communicator& communicator, bool standing, std::span<const double> key) {
  for (const double entry : key) {
    const double least = communicator.min(standing ? entry : std::numeric_limits<double>::infinity());
    standing = standing && entry == least;
  }
  const int rank = communicator.min(standing ? communicator.rank() : communicator.size());
  return rank == communicator.size() ? -1 : rank;
}

}  // namespace lobatto
