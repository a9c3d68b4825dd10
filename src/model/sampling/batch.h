#pragma once

#include <functional>
#include <span>
#include <utility>
#include <vector>

#include "mesh/geometry/geometry.h"
#include "space/space.h"

namespace lobatto {

/// The same face, edge or vertex of any cell of one block, or the cell itself.
struct EntityKind {
  const Mesh* mesh = nullptr;
  int block = 0;
  int dimension = 0;
  int index = 0;

  const CellBlock& cell_block() const { return mesh->blocks[block]; }
  const SubEntity& entity() const { return reference_cell(cell_block().shape).entities[dimension][index]; }
  /// Maps points from the entity's own reference cell to the cell's.
  std::vector<Point> in_cell(std::span<const Point> points) const {
    return points_in_cell(cell_block().shape, dimension, index, points);
  }
};

inline EntityKind cells_of(const Mesh& mesh, int block) { return {&mesh, block, mesh.dimension, 0}; }

/// Entities of one kind, which share their basis tables. A batch is never empty.
struct Batch : EntityKind {
  std::vector<int> cells;
  int sides = 1;  ///< how often each entity appears, over all batches and ranks
};

/// The nodes that a space has on entities of one kind, in the order of the entity's own element.
class ClosureNodes {
 public:
  ClosureNodes(const EntityKind& kind, const Space& space);

  const Element& element() const { return *element_; }
  int size() const { return static_cast<int>(closure_->size()); }
  /// The half-open range of all nodes. With `only_middle`, just the middle node of a line, quadrilateral or hexahedron,
  /// if it has one.
  std::pair<int, int> range(bool only_middle) const {
    return only_middle && size() % 2 == 1 ? std::pair(size() / 2, size() / 2 + 1) : std::pair(0, size());
  }
  std::int32_t operator()(int cell, int node) const { return cell_nodes_[cell * stride_ + (*closure_)[node]]; }

 private:
  const Element* element_;
  const std::vector<int>* closure_;
  const std::int32_t* cell_nodes_;
  std::size_t stride_;
};

/// This rank's members of the groups that have this dimension, in order and each once.
std::vector<Entity> members_with_dimension(std::span<const Group* const> groups, int dimension);

std::vector<Batch> batches_of(const Mesh& mesh, int dimension, std::span<const Entity> members);

/// Each member of the groups once, from the highest dimension down.
std::vector<Batch> batches_of(const Mesh& mesh, std::span<const Group* const> groups);

/// The cells that `wanted` accepts, or all.
std::vector<Batch> cell_batches(const Mesh& mesh, const std::function<bool(int block, int cell)>& wanted = {});

/// Lists each member once for every cell that contains it, on that cell's rank. Collective.
std::vector<Batch> batches_from_all_sides(const Mesh& mesh, int dimension, std::span<const Entity> members);

}  // namespace lobatto
