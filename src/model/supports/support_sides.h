#pragma once

#include <functional>
#include <vector>

#include "model/sampling/batch.h"

namespace lobatto {

/// Identifies a constrained face or cell on any rank.
struct SupportAddress {
  int rank = 0;
  int index = 0;
};

/// Faces of this rank's cells, each with the support that takes the force which the cell passes through it.
struct SupportSides {
  Batch faces;
  std::vector<SupportAddress> supports;
};

/// This rank's index of a constrained face or cell, or -1.
using FindSupport = std::function<int(int dimension, const Entity& entity)>;

/// Among the faces that have a marked node, finds every side of a constrained face, and every side of a face that
/// bounds the constrained cells. Ranks must agree on the marks of the nodes that they share. Collective.
std::vector<SupportSides> support_sides(const Space& space, const std::vector<bool>& marked,
                                        const FindSupport& find_support);

}  // namespace lobatto
