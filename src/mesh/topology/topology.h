#pragma once

#include <array>
#include <functional>
#include <limits>
#include <span>
#include <vector>

#include "base/buckets.h"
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

  /// Whether a face between just these two cells is of no interest. It is called on any thread.
  using FaceFilter = std::function<bool(const Entity& one, const Entity& other)>;
  /// Calls `visit` once for each face, on this thread, with the names that its cells give it.
  void for_each_face(const std::function<void(std::span<const Entity>)>& visit, const FaceFilter& skip = {}) const;

  std::size_t cell_count_at(std::int32_t vertex) const { return around_[vertex].size(); }

  /// Calls visit(at, vertices) for each cell that has the vertex, ascending: the vertex as that cell names it, and the
  /// cell's row of CellBlock::vertices.
  template <class Visit>
  void for_each_cell_at(std::int32_t vertex, const Visit& visit) const {
    const BlockCorners* block = blocks_.data();
    for (const int corner : around_[vertex]) {
      while (corner >= block->end) ++block;
      const int cell = (corner - block->first) / block->width, index = (corner - block->first) % block->width;
      visit(Entity{static_cast<int>(block - blocks_.data()), cell, index},
            std::span(block->vertices + (corner - block->first - index), block->width));
    }
  }

 private:
  /// Where a block's entries of CellBlock::vertices lie among those of all blocks.
  struct BlockCorners {
    int first, end, width;
    const std::int32_t* vertices;
  };

  const Mesh* mesh_;
  std::vector<BlockCorners> blocks_;
  Buckets around_;  ///< [vertex]: the entries that hold it
};

}  // namespace lobatto
