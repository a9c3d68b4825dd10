#pragma once

#include <memory>
#include <vector>

#include "space/space.h"

namespace lobatto::schwarz {

/// The layers of its neighbours' nodes that a cell takes in. At degree 2 a face has too few nodes to orient it by.
constexpr int overlap_layers(int degree) { return degree > 2 ? 1 : 0; }

/// Tensor cells, each grown through its faces.
struct Overlap {
  /// The given space with the layers on other ranks appended as ghosts. It has no cell_nodes.
  std::shared_ptr<const Space> space;

  /// [block][cell][node], x fastest, with degree + 1 + 2 layers nodes a direction. Beyond the boundary, and diagonally
  /// across edges and corners, there are gaps. Only cells on the partition boundary reach nodes that other ranks have.
  std::vector<std::vector<int>> cell_nodes;
};

/// The result does not depend on the partition. Collective.
Overlap grow_cells(const Space& space);

}  // namespace lobatto::schwarz
