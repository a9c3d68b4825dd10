#include "mesh/topology/topology.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "mesh/topology/entity_matcher.h"

namespace lobatto {
namespace {

/// Appends those of one vertex's faces that are not skipped, sorted so that the uses of each are together.
void append_faces(std::span<const EntityUse> uses, const Topology::FaceFilter& skip, std::vector<int>& counts,
                  std::vector<EntityUse>& kept) {
  counts.assign(uses.size(), 0);
  for (const EntityUse& use : uses) ++counts[use.first];
  for (int use = 0; skip && use < std::ssize(uses); ++use)
    if (const int first = uses[use].first; first != use && counts[first] == 2)
      counts[first] = skip(uses[first].entity, uses[use].entity) ? 0 : 2;
  const auto start = std::ssize(kept);
  for (const EntityUse& use : uses)
    if (counts[use.first] > 0) kept.push_back(use);
  std::sort(kept.begin() + start, kept.end(), [](const EntityUse& a, const EntityUse& b) {
    return std::tie(a.corners, a.entity) < std::tie(b.corners, b.entity);
  });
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

Topology::Topology(const Mesh& mesh) : mesh_(&mesh) {
  int count = 0;
  for (const CellBlock& block : mesh.blocks) {
    const int first = std::exchange(count, count + static_cast<int>(block.vertices.size()));
    blocks_.push_back(
        {first, count, static_cast<int>(reference_cell(block.shape).vertices.size()), block.vertices.data()});
  }
  around_ = sort_into_buckets(static_cast<int>(mesh.global_vertices.size()), count, [&](int corner, const auto& put) {
    const BlockCorners* block = blocks_.data();
    while (corner >= block->end) ++block;
    put(block->vertices[corner - block->first]);
  });
}

std::vector<Entity> Topology::find(int dimension, const Corners& corners) const {
  const Corners wanted = sorted(corners);
  const auto others = 3 - std::ranges::count(wanted, no_corner);
  std::vector<Entity> found;
  for_each_cell_at(wanted[0], [&](const Entity& at, std::span<const std::int32_t> vertices) {
    int shared = 0;
    for (const std::int32_t vertex : vertices)
      shared += int{vertex == wanted[1]} + int{vertex == wanted[2]} + int{vertex == wanted[3]};
    if (shared < others) return;
    const std::vector<SubEntity>& entities = reference_cell(mesh_->blocks[at.block].shape).entities[dimension];
    for (int index = 0; index < static_cast<int>(entities.size()); ++index)
      if (sorted(corners_in(vertices, entities[index])) == wanted) found.push_back({at.block, at.cell, index});
  });
  return found;
}

void Topology::for_each_face(const std::function<void(std::span<const Entity>)>& visit, const FaceFilter& skip) const {
  EntityMatcher::Lists faces;
  for (const CellBlock& block : mesh_->blocks) {
    faces.emplace_back();
    for (const SubEntity& face : reference_cell(block.shape).entities[mesh_->dimension - 1])
      faces.back().push_back(face.vertices);
  }
  const EntityMatcher prototype(*this, faces);
  // The vertices go in batches, so that few faces wait for their visit.
  constexpr std::int64_t grain = 256;
  const std::int64_t vertices = std::ssize(mesh_->global_vertices), batch = 8 * grain * thread_count();
  std::vector<Entity> sides;
  for (std::int64_t first = 0; first < vertices; first += batch) {
    std::vector<std::vector<EntityUse>> found(batch / grain);
    for_each_range(std::min(batch, vertices - first), grain, [&](std::int64_t begin, std::int64_t end) {
      EntityMatcher matcher = prototype;
      std::vector<int> counts;
      for (std::int64_t vertex = first + begin; vertex < first + end; ++vertex)
        append_faces(matcher.uses_at(static_cast<std::int32_t>(vertex)), skip, counts, found[begin / grain]);
    });
    for (const std::vector<EntityUse>& uses : found)
      for (std::size_t use = 0; use < uses.size(); ++use) {
        sides.push_back(uses[use].entity);
        if (use + 1 < uses.size() && uses[use + 1].corners == uses[use].corners) continue;
        visit(sides);
        sides.clear();
      }
  }
}

}  // namespace lobatto
