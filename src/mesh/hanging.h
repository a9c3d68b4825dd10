// Where the cells of a locally refined mesh do not match. A vertex hangs if it is the middle of an edge or face that
// some cell still has whole. Refinement keeps two rules, on which the spaces and the reports rely:
//
// - No vertex of a divided edge or face hangs itself, so neighbours differ by one level at most.
// - The fine and the coarse side of a divided edge or face are in the same groups. So nothing hangs between two
//   materials, on an inner face or a curve that has a name, or along the border of a group.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "mesh/mesh.h"

namespace lobatto {

/// A face that is a half or a quarter of a coarser cell's face, its master.
struct HangingFace {
  Entity face;
  int rank = 0;  ///< the master's
  Entity master;
  std::array<std::int64_t, 4> name{};  ///< the master's global vertices, ascending, and then -1
  std::array<Point, 4> corners{};      ///< the face's vertices in the master's own reference cell

  /// Takes a point of the face's own reference cell to the master's.
  Point in_master(const Point& point, int dimension) const {
    Point moved = corners[0];
    for (int along = 0; along < dimension; ++along)
      for (int i = 0; i < dimension; ++i) moved[i] += point[along] * (corners[along + 1][i] - corners[0][i]);
    return moved;
  }
};

/// A hanging vertex, and one of the cells that have its edge or face whole.
struct HangingVertex {
  std::int32_t vertex = 0;  ///< an index into Mesh::global_vertices
  int rank = 0;
  Entity master;
};

/// An edge or face of one of this rank's cells, which a neighbour has in pieces.
struct DividedEntity {
  int dimension = 0;
  Entity entity;
  std::int64_t middle = -1;  ///< the global number of the vertex there; a triangle has none

  auto operator<=>(const DividedEntity&) const = default;
};

/// This rank's share. Each list ascends by its first members.
struct HangingEntities {
  std::vector<HangingFace> faces;
  std::vector<HangingVertex> vertices;
  std::vector<DividedEntity> divided;
  std::vector<std::vector<double>> lineage;  ///< [block][cell][value]; see mesh/adapt/halving/lineage.h

  /// Null if the face does not hang.
  const HangingFace* find_face(const Entity& face) const {
    const auto found = std::ranges::lower_bound(faces, face, {}, &HangingFace::face);
    return found != faces.end() && found->face == face ? &*found : nullptr;
  }

  /// Null if the entity is not divided.
  const DividedEntity* find_divided(int dimension, const Entity& entity) const {
    const auto found = std::lower_bound(divided.begin(), divided.end(), DividedEntity{dimension, entity});
    return found != divided.end() && found->dimension == dimension && found->entity == entity ? &*found : nullptr;
  }
};

/// Whether the face hangs, or is a master. No other cell then has the same face, although it is an inner one.
inline bool is_unmatched(const Mesh& mesh, const Entity& face) {
  return mesh.hanging &&
         (mesh.hanging->find_face(face) != nullptr || mesh.hanging->find_divided(mesh.dimension - 1, face) != nullptr);
}

}  // namespace lobatto
