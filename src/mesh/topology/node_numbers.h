#pragma once

#include <cstdint>
#include <vector>

#include "mesh/mesh.h"
#include "mesh/topology/node_layout.h"

namespace lobatto {

/// The nodes of one rank's cells, as if that rank were alone and nothing were periodic.
struct NodeNumbers {
  std::int32_t interior_count = 0;
  std::int32_t count = 0;
  std::vector<std::vector<std::int32_t>> of_cells;  ///< [block][cell][node of its layout]
};

/// The nodes inside cells come first, cell after cell. The others follow in the order that the cells meet them: entity
/// after entity of a cell's layout, and within an entity in that cell's order. `layouts` has one for each block, and
/// `degree` is for the message when there are too many nodes.
NodeNumbers number_nodes(const Mesh& mesh, const std::vector<NodeLayout>& layouts, int degree);

}  // namespace lobatto
