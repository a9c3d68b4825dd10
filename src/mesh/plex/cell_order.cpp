#include "mesh/plex/cell_order.h"

#include <numeric>

#include "base/buckets.h"
#include "mesh/topology/topology.h"
#include "mesh/topology/vertex_directory.h"

namespace lobatto {
namespace {

void renumber_vertices(Mesh& mesh) {
  std::vector<std::int32_t> new_index(mesh.global_vertices.size(), -1);
  std::vector<std::int64_t> global_vertices;
  for (CellBlock& block : mesh.blocks) {
    for (std::int32_t& vertex : block.vertices) {
      if (new_index[vertex] < 0) {
        new_index[vertex] = static_cast<std::int32_t>(global_vertices.size());
        global_vertices.push_back(mesh.global_vertices[vertex]);
      }
      vertex = new_index[vertex];
    }
  }
  mesh.global_vertices = std::move(global_vertices);
}

/// A group that has a good part of the cells is sorted by counting.
void sort_members(const Mesh& mesh, std::vector<Entity>& members) {
  if (std::is_sorted(members.begin(), members.end())) return;
  std::vector<int> first_cells{0};
  for (const CellBlock& block : mesh.blocks) first_cells.push_back(first_cells.back() + block.count);
  const auto count = static_cast<int>(members.size());
  const bool has_indices = std::ranges::any_of(members, [](const Entity& member) { return member.index != 0; });
  if (has_indices || count < first_cells.back() / 16) return std::sort(members.begin(), members.end());
  const Buckets by_cell = sort_into_buckets(first_cells.back(), count, [&](int member, const auto& put) {
    put(first_cells[members[member].block] + members[member].cell);
  });
  members = rows_of(members, count, by_cell.indices);
}

}  // namespace

std::vector<bool> shared_or_periodic_vertices(const Mesh& mesh) {
  const VertexDirectory directory(mesh);
  std::vector<bool> marked(mesh.global_vertices.size());
  for (std::int32_t vertex = 0; vertex < std::ssize(marked); ++vertex) marked[vertex] = directory.is_shared(vertex);
  for (const PeriodicEntity& periodic : mesh.periodic)
    if (periodic.dimension == 0) marked[corners_of(mesh, 0, periodic.entity)[0]] = true;
  return marked;
}

void keep_cells(Mesh& mesh, const CellTable& cells) {
  CellTable new_index;  // -1 for the cells that go
  for (std::size_t b = 0; b < cells.size(); ++b) {
    CellBlock& block = mesh.blocks[b];
    std::vector<int>& indices = new_index.emplace_back(block.count, -1);
    for (int cell = 0; cell < std::ssize(cells[b]); ++cell) indices[cells[b][cell]] = cell;
    block.coordinates = rows_of(block.coordinates, block.count, cells[b]);
    block.vertices = rows_of(block.vertices, block.count, cells[b]);
    block.source_ids = rows_of(block.source_ids, block.count, cells[b]);
    block.source_lines = rows_of(block.source_lines, block.count, cells[b]);
    block.count = static_cast<int>(cells[b].size());
    block.partition_boundary_count = 0;
  }
  renumber_vertices(mesh);
  for (Group& group : mesh.groups) {
    std::vector<Entity>& members = group.members;
    for (Entity& member : members) member.cell = new_index[member.block][member.cell];
    std::erase_if(members, [](const Entity& member) { return member.cell < 0; });
    sort_members(mesh, members);
  }
  for (PeriodicEntity& periodic : mesh.periodic)
    periodic.entity.cell = new_index[periodic.entity.block][periodic.entity.cell];
  std::erase_if(mesh.periodic, [](const PeriodicEntity& periodic) { return periodic.entity.cell < 0; });
}

CellTable put_partition_boundary_first(Mesh& mesh) {
  CellTable cells;
  for (const CellBlock& block : mesh.blocks) {
    std::vector<int>& order = cells.emplace_back(block.count);
    std::iota(order.begin(), order.end(), 0);
  }
  if (mesh.communicator.size() == 1 && mesh.periodic.empty()) return cells;
  const std::vector<bool> marked = shared_or_periodic_vertices(mesh);
  std::vector<int> counts;
  for (std::size_t b = 0; b < cells.size(); ++b) {
    const auto others = std::stable_partition(cells[b].begin(), cells[b].end(), [&](int cell) {
      const auto vertices = mesh.blocks[b].vertices_of(cell);
      return std::any_of(vertices.begin(), vertices.end(), [&](std::int32_t vertex) { return marked[vertex]; });
    });
    counts.push_back(static_cast<int>(others - cells[b].begin()));
  }
  mesh.communicator.together([&] { keep_cells(mesh, cells); });
  for (std::size_t b = 0; b < cells.size(); ++b) mesh.blocks[b].partition_boundary_count = counts[b];
  return cells;
}

}  // namespace lobatto
