#pragma once

#include <cstdint>
#include <vector>

#include "mesh/mesh.h"
#include "mesh/topology/rendezvous.h"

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

/// The new vertices that other ranks may have too, each with a name that all ranks give it.
struct SharingCandidates {
  std::vector<std::int32_t> vertices{};
  std::vector<GlobalName> names{};
};

/// Numbers this rank's `count` new vertices, and all others, from `first` on. FineVertices::of_cells stays empty.
/// Collective.
FineVertices number_new_vertices(const Communicator& communicator, std::int64_t first, std::size_t count,
                                 const SharingCandidates& candidates);

}  // namespace lobatto
