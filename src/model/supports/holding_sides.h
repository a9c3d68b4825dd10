#pragma once

#include <functional>
#include <vector>

#include "model/sampling/batch.h"

namespace lobatto {

/// A held face or cell on any rank.
struct HolderAddress {
  int rank = 0;
  int index = 0;
};

/// Faces of this rank's cells, and for each the holder that takes what the cell passes through it.
struct HoldingSides {
  Batch faces;
  std::vector<HolderAddress> holders;
};

/// This rank's number for a held face or cell, or -1.
using FindHolder = std::function<int(int dimension, const Entity& entity)>;

/// Among the faces that have a marked node: every side of a held face, and every side of a face that bounds the held
/// cells. Ranks must agree on the marks of the nodes that they share. Collective.
std::vector<HoldingSides> holding_sides(const Space& space, const std::vector<bool>& marked,
                                        const FindHolder& find_holder);

}  // namespace lobatto
