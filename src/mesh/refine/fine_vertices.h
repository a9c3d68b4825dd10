#pragma once

#include <cstdint>
#include <vector>

#include "mesh/mesh.h"

namespace lobatto {

/// The vertices of a mesh that is refined once: the nodes of its cells' elements of degree 2. Periodic partners stay
/// apart.
struct FineVertices {
  std::vector<std::vector<std::int32_t>> of_cells;  ///< [block][cell][node of lagrange_element(shape, 2)]
  std::vector<std::int64_t> global_numbers;         ///< [fine vertex]
  std::vector<bool> is_shared;                      ///< [fine vertex]: whether another rank has it too
};

/// Collective.
FineVertices number_fine_vertices(const Mesh& coarse);

}  // namespace lobatto
