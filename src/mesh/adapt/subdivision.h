#pragma once

#include <cstdint>
#include <vector>

#include "mesh/adapt/adapt.h"

namespace lobatto {

/// Where a child lies in its parent. Many children share one placement.
struct ChildPlacement {
  int parent_block = 0;
  int block = 0;  ///< the child's
  /// The child's vertices in the parent's reference cell, in an order that keeps the orientation. Their coordinates are
  /// exact binary fractions.
  std::vector<Point> corners;
};

/// The fine cells of one shape and geometry order, in any order that keeps neighbours close. A cell that is not
/// refined is its own only child.
struct ChildBlock {
  Shape shape = Shape::point;
  int order = 1;
  std::vector<int> parents{};            ///< [cell]: its index in the block ChildPlacement::parent_block
  std::vector<int> placements{};         ///< [cell]: into Subdivision::placements
  std::vector<std::int32_t> vertices{};  ///< as CellBlock::vertices
};

/// How a method of refinement cuts this rank's cells. Periodic partners must be cut alike.
struct Subdivision {
  std::vector<ChildPlacement> placements;
  std::vector<ChildBlock> blocks;             ///< the same shapes and orders on every rank
  std::vector<std::int64_t> global_vertices;  ///< as Mesh::global_vertices; each is some child's
  CellData lineage;                           ///< of the fine cells
};

/// The fine mesh, with its coordinates, sources, groups and periodic entities. Its cells are in the order of the
/// subdivision, with no partition boundary counted, and Mesh::hanging is null.
Mesh mesh_of_children(const Mesh& coarse, const Subdivision& subdivision);

/// The values of a field of the coarse mesh on those cells.
CellData values_on_children(const Mesh& coarse, const Subdivision& subdivision, const CarriedField& field);

}  // namespace lobatto
