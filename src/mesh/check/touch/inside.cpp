#include "mesh/check/touch/inside.h"

#include <algorithm>

#include "base/large_vector.h"
#include "mesh/search/nearest_point.h"

namespace lobatto::touch {
namespace {

/// Cells that follow each other in a block. They are close together, so one box serves for all, and the search tree is
/// that much smaller. Most hold no probe, since they are deep in the mesh.
struct CellRun {
  static constexpr int longest = 8;

  int block = 0;
  int first = 0;
  int end = 0;
};

void search_cell(const Mesh& mesh, int block, int cell, CellMap& map, std::span<const PointProbe* const> probes,
                 Mail<int>& found) {
  const std::span<const Point> nodes = mesh.blocks[block].coordinates_of(cell);
  const std::span<const std::int32_t> vertices = mesh.blocks[block].vertices_of(cell);
  const BoundingBox box = bounding_box(nodes);
  const auto belongs_to_cell = [&](const PointProbe& probe) {
    bool is_vertex = false;
    for (const std::int32_t vertex : vertices) is_vertex |= mesh.global_vertices[vertex] == probe.vertex;
    return is_vertex || probe.is_centre_on(mesh.communicator.rank(), block, cell);
  };
  bool is_selected = false;
  for (const PointProbe* probe : probes) {
    if (!meet(box, probe->box()) || belongs_to_cell(*probe)) continue;
    if (!std::exchange(is_selected, true)) map.select(nodes);
    const Point target = difference(probe->at, nodes[0]);
    if (map.may_reach(map.guess(target), probe->reach) && NearestPoint(map, target).quickly().distance <= probe->reach)
      found[probe->rank].push_back(probe->index);
  }
}

}  // namespace

std::vector<int> probes_in_other_cells(const Mesh& mesh, std::span<const PointProbe> probes) {
  std::vector<CellMap> maps;
  std::vector<CellRun> runs;
  for (int block = 0; block < std::ssize(mesh.blocks); ++block) {
    const CellBlock& cells = mesh.blocks[block];
    maps.emplace_back(cells.shape, cells.order);
    for (int first = 0; first < cells.count; first += CellRun::longest)
      runs.push_back({block, first, std::min(first + CellRun::longest, cells.count)});
  }
  const auto boxes = tabulated<BoundingBox>(std::ssize(runs), 512, [&](std::int64_t index) {
    const CellRun& run = runs[index];
    const std::span<const Point> first = mesh.blocks[run.block].coordinates_of(run.first);
    return bounding_box({first.data(), (run.end - run.first) * first.size()});
  });
  const auto search_run = [&, maps](int index, std::span<const PointProbe* const> near, Mail<int>& found) mutable {
    const CellRun& run = runs[index];
    for (int cell = run.first; cell < run.end; ++cell) search_cell(mesh, run.block, cell, maps[run.block], near, found);
  };
  return BoxSearch(mesh.communicator, boxes).find<int>(probes, search_run);
}

}  // namespace lobatto::touch
