// A GPU's shared memory serves a group of as many threads as it has banks in one pass, if no two use the same bank.
#pragma once

#include <array>
#include <vector>

#include "backends/term.h"

namespace lobatto {

/// In numbers of that precision.
inline int shared_banks(Precision precision) { return 128 / bytes_of(precision); }

/// One loop of a stage's threads.
struct Sweep {
  int count;
  int stride;
};

/// The passes that one access by all of a stage's threads takes; the first sweep is the fastest.
int bank_passes(const std::array<Sweep, 4>& sweeps, int banks);

/// The same for a list of each thread's place, with -1 for an idle thread.
int bank_passes(const std::vector<int>& places, int banks);

/// The places in an order with few conflicts, for the fewest whole groups of threads; -1 fills the gaps.
std::vector<int> spread_over_banks(const std::vector<int>& places, int banks);

}  // namespace lobatto
