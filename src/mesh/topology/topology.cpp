#include "mesh/topology/topology.h"

#include <algorithm>
#include <numeric>

namespace lobatto {
namespace {

/// [vertex of the reference cell]: the faces that have it.
std::vector<std::vector<int>> faces_at_vertices(Shape shape) {
  const ReferenceCell& cell = reference_cell(shape);
  const std::vector<SubEntity>& faces = cell.entities[dimension_of(shape) - 1];
  std::vector<std::vector<int>> result(cell.vertices.size());
  for (int face = 0; face < static_cast<int>(faces.size()); ++face)
    for (const int vertex : faces[face].vertices) result[vertex].push_back(face);
  return result;
}

}  // namespace

Corners corners_in(std::span<const std::int32_t> vertices_of_cell, const SubEntity& entity) {
  Corners corners = no_corners;
  std::transform(entity.vertices.begin(), entity.vertices.end(), corners.begin(),
                 [&](int vertex) { return vertices_of_cell[vertex]; });
  return corners;
}

Corners corners_of(const Mesh& mesh, int dimension, const Entity& entity) {
  const CellBlock& block = mesh.blocks[entity.block];
  return corners_in(block.vertices_of(entity.cell), reference_cell(block.shape).entities[dimension][entity.index]);
}

Corners sorted(Corners corners) {
  constexpr std::array<std::pair<int, int>, 5> network{{{0, 1}, {2, 3}, {0, 2}, {1, 3}, {1, 2}}};
  for (const auto& [low, high] : network)
    if (corners[low] > corners[high]) std::swap(corners[low], corners[high]);
  return corners;
}

Topology::Topology(const Mesh& mesh) : mesh_(&mesh), offsets_(mesh.global_vertices.size() + 2) {
  for (const CellBlock& block : mesh.blocks)
    for (const std::int32_t vertex : block.vertices) ++offsets_[vertex + 2];
  std::partial_sum(offsets_.begin(), offsets_.end(), offsets_.begin());
  cells_.resize(offsets_.back());
  for (int block = 0; block < static_cast<int>(mesh.blocks.size()); ++block) {
    for (int cell = 0; cell < mesh.blocks[block].count; ++cell) {
      int index = 0;
      for (const std::int32_t vertex : mesh.blocks[block].vertices_of(cell))
        cells_[offsets_[vertex + 1]++] = {block, cell, index++};
    }
  }
}

std::span<const Entity> Topology::around(std::int32_t vertex) const {
  return {cells_.data() + offsets_[vertex], cells_.data() + offsets_[vertex + 1]};
}

std::vector<Entity> Topology::find(int dimension, const Corners& corners) const {
  const Corners wanted = sorted(corners);
  const std::int32_t second = dimension > 0 ? wanted[1] : wanted[0];
  std::vector<Entity> found;
  for (const Entity& candidate : around(wanted[0])) {
    const CellBlock& block = mesh_->blocks[candidate.block];
    const auto vertices = block.vertices_of(candidate.cell);
    if (std::find(vertices.begin(), vertices.end(), second) == vertices.end()) continue;
    const std::vector<SubEntity>& entities = reference_cell(block.shape).entities[dimension];
    for (int index = 0; index < static_cast<int>(entities.size()); ++index)
      if (sorted(corners_in(vertices, entities[index])) == wanted)
        found.push_back({candidate.block, candidate.cell, index});
  }
  return found;
}

void Topology::for_each_face(const std::function<void(std::span<const Entity>)>& visit) const {
  std::vector<std::vector<std::vector<int>>> faces_at;
  for (const CellBlock& block : mesh_->blocks) faces_at.push_back(faces_at_vertices(block.shape));
  std::vector<std::pair<Corners, Entity>> faces;  // those whose least corner is the vertex in hand
  std::vector<Entity> sides;
  for (std::int32_t vertex = 0; vertex < static_cast<std::int32_t>(mesh_->global_vertices.size()); ++vertex) {
    faces.clear();
    for (const Entity& at : around(vertex)) {
      const CellBlock& block = mesh_->blocks[at.block];
      const auto vertices = block.vertices_of(at.cell);
      const std::vector<SubEntity>& reference_faces = reference_cell(block.shape).entities[mesh_->dimension - 1];
      for (const int face : faces_at[at.block][at.index]) {
        const Corners corners = corners_in(vertices, reference_faces[face]);
        if (*std::min_element(corners.begin(), corners.end()) == vertex)
          faces.emplace_back(sorted(corners), Entity{at.block, at.cell, face});
      }
    }
    std::sort(faces.begin(), faces.end());
    for (std::size_t face = 0; face < faces.size(); ++face) {
      sides.push_back(faces[face].second);
      if (face + 1 < faces.size() && faces[face + 1].first == faces[face].first) continue;
      visit(sides);
      sides.clear();
    }
  }
}

}  // namespace lobatto
