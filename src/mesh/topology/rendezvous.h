#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "base/communicator.h"

namespace lobatto {

/// Up to four numbers that mean the same on every rank, such as an entity's global vertices; the rest are -1.
using GlobalName = std::array<std::int64_t, 4>;

/// Entry `mine` of this rank's list has the same name as entry `theirs` of that of `rank`.
struct Match {
  int rank = 0;
  std::int32_t mine = 0;
  std::int32_t theirs = 0;
};

/// Every pair of different entries with one name, over all ranks' lists; by ascending rank, and in an order that the
/// two ranks of a pair agree on. Each name is sent only to the rank that it hashes to. Collective.
std::vector<Match> match_names(const Communicator& communicator, const std::vector<GlobalName>& names);

}  // namespace lobatto
