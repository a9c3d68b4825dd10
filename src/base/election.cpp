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

void FirstError::raise(const Communicator& communicator) const {
  if (!communicator.any(error_.has_value())) return;
  const std::int64_t least = communicator.min(error_ ? key_ : std::numeric_limits<std::int64_t>::max());
  communicator.together([&] {
    if (error_ && key_ == least) throw Error(*error_);
  });
}

}  // namespace lobatto
