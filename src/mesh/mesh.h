#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/communicator.h"
#include "base/error.h"
#include "base/point.h"
#include "basis/shape.h"

namespace lobatto {

/// This rank's cells of one shape and geometry order. Neighbours are close in the list, for the caches' sake.
struct CellBlock {
  Shape shape = Shape::point;
  int order = 1;                         ///< of the geometry
  int count = 0;                         ///< may be 0
  int rim_count = 0;                     ///< the first cells: those with a vertex that another rank has too
  std::vector<std::int32_t> vertices;    ///< [cell][vertex of the reference cell], indices into Mesh::global_vertices
  std::vector<Point> coordinates;        ///< [cell][node of lagrange_element(shape, order)]
  std::vector<std::int64_t> source_ids;  ///< [cell]: the number that the cell, or its ancestor, has in the mesh file
  std::vector<int> source_lines;         ///< [cell]: where a text file has it, else 0
};

/// A cell, or a face, edge or vertex named through a cell that has it.
struct Entity {
  int block = 0;
  int cell = 0;
  int index = 0;  ///< into reference_cell(shape).entities[dimension]; 0 for a cell
};

/// A Gmsh physical group, or a side of a box.
struct Group {
  std::string name;  ///< empty if it has only a number
  int tag = 0;       ///< 0 if it has only a name
  int dimension = 0;
  bool has_inner_faces = false;  ///< on any rank: some member is a face between two cells
  std::vector<Entity> members;   ///< this rank's; over all ranks each appears once
};

/// One rank's part of a conforming mesh, in plain arrays. Every rank has the same blocks and groups in the same order.
/// Cells that fill their space have positive Jacobians.
struct Mesh {
  Communicator communicator = Communicator::self();
  Place source;  ///< the mesh file, or the box in the case file
  int dimension = 0;
  int space_dimension = 0;  ///< the leading coordinates that vary; more than `dimension` on a surface or a space curve
  std::vector<CellBlock> blocks;
  std::vector<std::int64_t> global_vertices;  ///< a number for each local vertex, the same on every rank that has it
  std::vector<Group> groups;                  ///< with `boundary`
};

}  // namespace lobatto
