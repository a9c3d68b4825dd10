#pragma once

#include <array>
#include <functional>
#include <limits>
#include <span>
#include <vector>

#include "mesh/mesh.h"

namespace lobatto {

/// The vertices of a vertex, edge or face, and then `no_corner`.
using Corners = std::array<std::int32_t, 4>;
constexpr std::int32_t no_corner = std::numeric_limits<std::int32_t>::max();
constexpr Corners no_corners{no_corner, no_corner, no_corner, no_corner};

/// In the order of SubEntity::vertices, of which there must be 4 at most.
Corners corners_in(std::span<const std::int32_t> vertices_of_cell, const SubEntity& entity);
Corners corners_of(const Mesh& mesh, int dimension, const Entity& entity);

Corners sorted(Corners corners);

/// Which of one rank's cells meet where, found through the cells around each vertex. The mesh must outlive it.
class Topology {
 public:
  explicit Topology(const Mesh& mesh);

  /// The vertex, edge or face with these corners, in any order, as each cell that has it names it; ascending.
  std::vector<Entity> find(int dimension, const Corners& corners) const;

  /// Calls `visit` once for each face, with the names that its cells give it.
  void for_each_face(const std::function<void(std::span<const Entity>)>& visit) const;

 private:
  std::span<const Entity> around(std::int32_t vertex) const;

  const Mesh* mesh_;
  std::vector<std::size_t> offsets_;
  std::vector<Entity> cells_;  ///< the vertex as each of its cells names it
};

}  // namespace lobatto
