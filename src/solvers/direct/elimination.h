#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "space/space.h"

namespace lobatto::direct {

/// The size of a Cholesky factor.
struct FactorSize {
  double entries = 0;
  double flops = 0;
};

/// The order in which a factorisation eliminates the nodes of a space.
struct Elimination {
  int degree = 0;
  std::vector<int> nodes;  ///< global numbers; only rank 0 has them
  FactorSize size;
};

/// It orders the mesh's vertices, which are far fewer than the nodes, and eliminates each node as soon as all its cells
/// have been summed. No matrix is needed. Rank 0 does the work. Each of the `links` is the global numbers of
/// a slave and a master, which any rank may give: the cells of the one count as having the other. Collective.
Elimination plan_elimination(const Space& space, int components, std::vector<std::array<std::int64_t, 2>> links = {});

}  // namespace lobatto::direct
