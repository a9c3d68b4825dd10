#include "mesh/periodic.h"

#include <fmt/core.h>

#include <algorithm>

#include "mesh/geometry.h"

namespace lobatto {
namespace {

using Aliases = std::array<std::int64_t, 4>;

/// An entity and a partner of it, with their corners in matching order.
struct Tie {
  int dimension = 0;
  Corners from = no_corners;
  Corners to = no_corners;
  Corners key = no_corners;  ///< `from`, sorted
};

/// `aliases` go with `known`; the result goes with `wanted`, the same corners in another order.
Aliases reordered(const Aliases& aliases, const Corners& known, const Corners& wanted) {
  Aliases result{};
  for (int i = 0; i < 4 && wanted[i] != no_corner; ++i)
    result[i] = aliases[std::find(known.begin(), known.end(), wanted[i]) - known.begin()];
  return result;
}

/// Ties a face, and each of its edges and vertices, to its image, both ways.
void tie_face(Shape shape, const Corners& face, const Corners& image, std::vector<Tie>& ties) {
  for (int dimension = 0; dimension <= dimension_of(shape); ++dimension) {
    for (const SubEntity& entity : reference_cell(shape).entities[dimension]) {
      const Corners from = corners_in(face, entity), to = corners_in(image, entity);
      ties.push_back({dimension, from, to, sorted(from)});
      ties.push_back({dimension, to, from, sorted(to)});
    }
  }
}

void tie_side(const Mesh& mesh, const Topology& topology, std::span<const Entity> outer_faces,
              const std::vector<Corners>& outer_corners, const VertexPairing& pairing,
              std::vector<std::int32_t>& partner, std::vector<Tie>& ties) {
  const int dimension = mesh.dimension - 1;
  for (const auto& pair : pairing.vertices) partner[pair[0]] = pair[1];
  for (std::size_t face = 0; face < outer_faces.size(); ++face) {
    Corners image = outer_corners[face];
    for (std::int32_t& corner : image)
      if (corner != no_corner) corner = partner[corner];
    if (std::find(image.begin(), image.end(), -1) != image.end()) continue;
    const Entity& entity = outer_faces[face];
    if (topology.find(dimension, image).size() != 1)
      throw input_error(pairing.place,
                        fmt::format("a periodic face of element {} has no outer face opposite it",
                                    mesh.blocks[entity.block].source_ids[entity.cell]),
                        "The two sides must be meshed alike, face for face. Mesh the geometry again.");
    tie_face(sub_entity(mesh, dimension, entity).shape, outer_corners[face], image, ties);
  }
  for (const auto& pair : pairing.vertices) partner[pair[0]] = -1;
}

/// Hands out aliases along chains of ties, such as those that join the eight corners of a periodic cube.
class AliasMaker {
 public:
  AliasMaker(const Mesh& mesh, const Topology& topology, std::vector<Tie> ties)
      : mesh_(&mesh), topology_(&topology), ties_(std::move(ties)), aliases_(ties_.size()) {
    std::stable_sort(ties_.begin(), ties_.end(), [](const Tie& a, const Tie& b) { return a.key < b.key; });
    std::int64_t next = PeriodicEntity::first_alias;
    for (const Tie& tie : ties_) {
      if (aliases_[first_tie(tie.key)][0] != 0) continue;
      spread_from(tie.from, {next, next + 1, next + 2, next + 3});
      next += 4;
    }
  }

  std::vector<PeriodicEntity> take() { return std::move(entities_); }

 private:
  std::size_t first_tie(const Corners& key) const {
    return std::partition_point(ties_.begin(), ties_.end(), [&](const Tie& tie) { return tie.key < key; }) -
           ties_.begin();
  }

  void spread_from(const Corners& start, const Aliases& start_aliases) {
    std::vector<std::pair<Corners, Aliases>> pending{{start, start_aliases}};
    while (!pending.empty()) {
      const Corners key = sorted(pending.back().first);
      const Aliases aliases = reordered(pending.back().second, pending.back().first, key);
      pending.pop_back();
      const std::size_t first = first_tie(key);
      if (aliases_[first] == aliases) continue;
      if (aliases_[first][0] != 0)
        throw input_error(mesh_->source, "$Periodic pairs an edge or face with its own reverse",
                          "Mesh again so that the centre of the rotation lies on vertices.");
      aliases_[first] = aliases;
      const int dimension = ties_[first].dimension;
      for (const Entity& entity : topology_->find(dimension, key))
        entities_.push_back({dimension, entity, reordered(aliases, key, corners_of(*mesh_, dimension, entity))});
      for (std::size_t tie = first; tie < ties_.size() && ties_[tie].key == key; ++tie)
        pending.emplace_back(ties_[tie].to, reordered(aliases, key, ties_[tie].from));
    }
  }

  const Mesh* mesh_;
  const Topology* topology_;
  std::vector<Tie> ties_;
  std::vector<Aliases> aliases_;  ///< at an entity's first tie, in the order of its key; zeros until it has them
  std::vector<PeriodicEntity> entities_;
};

}  // namespace

std::vector<PeriodicEntity> periodic_entities(const Mesh& mesh, const Topology& topology,
                                              std::span<const Entity> outer_faces,
                                              std::span<const VertexPairing> pairings) {
  std::vector<Corners> outer_corners;
  for (const Entity& face : outer_faces) outer_corners.push_back(corners_of(mesh, mesh.dimension - 1, face));
  std::vector<std::int32_t> partner(mesh.global_vertices.size(), -1);
  std::vector<Tie> ties;
  for (const VertexPairing& pairing : pairings)
    tie_side(mesh, topology, outer_faces, outer_corners, pairing, partner, ties);
  return AliasMaker(mesh, topology, std::move(ties)).take();
}

void spread_aliases(Mesh& mesh, int refinements) {
  const std::int64_t steps = std::int64_t{1} << refinements;
  const std::int64_t row = steps + 1;
  const std::int64_t points = mesh.dimension == 3 ? row * row : row;
  for (PeriodicEntity& periodic : mesh.periodic) {
    for (std::int64_t& alias : periodic.aliases) {
      if (alias == 0) continue;
      const std::int64_t set = (alias - PeriodicEntity::first_alias) / 4, corner = alias % 4;
      alias = PeriodicEntity::first_alias + set * points + steps * (corner % 2 + corner / 2 * row);
    }
  }
}

}  // namespace lobatto
