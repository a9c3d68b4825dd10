#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "space/space.h"

namespace lobatto {

/// Some of this rank's cells of one block, or some of their faces of one shape. It may be empty.
struct CellSet {
  const Mesh* mesh = nullptr;
  int block = 0;
  Shape shape = Shape::point;  ///< of the members
  std::vector<int> cells;      ///< ascending, so those on the partition boundary come first
  std::vector<int> faces;      ///< which face of each cell; empty for cells
  int partition_boundary_count = 0;

  int size() const { return static_cast<int>(cells.size()); }
  const CellBlock& cell_block() const { return mesh->blocks[block]; }
  bool is_whole_block() const { return !is_faces() && size() == cell_block().count; }
  bool is_faces() const { return shape != cell_block().shape; }
};

/// The cells of a block that `wanted`, which is called on any thread, accepts; or all of them.
CellSet select_cells(const Mesh& mesh, int block, const std::function<bool(int cell)>& wanted = {});

/// The faces by block and shape, without the sets that are empty on every rank. Collective.
std::vector<CellSet> face_sets(const Mesh& mesh, std::span<const Entity> faces);

/// The same for faces, edges or vertices.
std::vector<CellSet> entity_sets(const Mesh& mesh, int dimension, std::span<const Entity> faces);

/// One member's nodes among those of its cell's element of this degree.
const std::vector<int>& member_closure(const CellSet& set, int degree, int member);

/// [member][node of its element]
std::vector<std::int32_t> member_nodes(const CellSet& set, const Space& space);

/// The first of one member's geometry nodes.
const Point& member_origin(const CellSet& set, int member);

}  // namespace lobatto
