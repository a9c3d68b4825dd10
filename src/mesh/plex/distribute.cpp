#include "mesh/plex/distribute.h"

#include <algorithm>
#include <numeric>

#include "base/phase.h"
#include "mesh/plex/migrate.h"
#include "mesh/plex/partition.h"
#include "mesh/topology/topology.h"
#include "mesh/topology/vertex_directory.h"

namespace lobatto {

Mesh distribute(Mesh mesh, const Communicator& communicator) {
  const Phase phase("MeshPartition");
  mesh.communicator = communicator;
  if (communicator.size() > 1) {
    share_layout(mesh);
    const CellTable ranks = partition(mesh);
    mesh = migrate(std::move(mesh), ranks);
  }
  return with_rim_first(std::move(mesh));
}

Mesh with_rim_first(Mesh mesh) {
  const Communicator communicator = mesh.communicator;
  if (communicator.size() == 1 && mesh.periodic.empty()) return mesh;
  std::vector<bool> rim(mesh.global_vertices.size());
  {
    const VertexDirectory directory(mesh);
    for (std::int32_t vertex = 0; vertex < std::ssize(rim); ++vertex) rim[vertex] = directory.is_shared(vertex);
  }
  for (const PeriodicEntity& periodic : mesh.periodic)
    if (periodic.dimension == 0) rim[corners_of(mesh, 0, periodic.entity)[0]] = true;
  CellTable cells;
  std::vector<int> rim_counts;
  for (const CellBlock& block : mesh.blocks) {
    std::vector<int>& order = cells.emplace_back(block.count);
    std::iota(order.begin(), order.end(), 0);
    const auto is_on_rim = [&](int cell) {
      const auto vertices = block.vertices_of(cell);
      return std::any_of(vertices.begin(), vertices.end(), [&](std::int32_t vertex) { return rim[vertex]; });
    };
    rim_counts.push_back(
        static_cast<int>(std::stable_partition(order.begin(), order.end(), is_on_rim) - order.begin()));
  }
  communicator.together([&] { mesh = select_cells(mesh, cells); });
  for (std::size_t block = 0; block < cells.size(); ++block) mesh.blocks[block].rim_count = rim_counts[block];
  return mesh;
}

}  // namespace lobatto
