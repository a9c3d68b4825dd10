#pragma once

#include <optional>

#include "mesh/mesh.h"

namespace lobatto {

/// Mirrors the cells that fill their space and are clockwise or inside out. That renumbers their faces, so only groups
/// of cells may be filled so far.
void orient_cells(Mesh& mesh);

struct InvalidCell {
  Entity cell;
  bool tangled = false;  ///< its Jacobian is negative somewhere; if not, it only vanishes
};

/// This rank's cells whose least Jacobian is not above this share, below a half, of their greatest.
std::vector<InvalidCell> distorted_cells(const Mesh& mesh, double share);

/// Of this rank's cells whose Jacobian is not positive throughout, the first in the mesh file. A cell of a surface or
/// space curve must not turn back on itself. Jacobians are sampled, and more finely in cells where they vary.
std::optional<InvalidCell> first_invalid_cell(const Mesh& mesh);

struct WorstCell {
  /// The least mean ratio, d det(A)^(2/d) / |A|^2, of the Jacobian A from the shape's ideal cell, whose edges are all
  /// equal. It runs from 1 for that cell to 0 for a flat one.
  double quality = 1;
  Shape shape = Shape::point;
  std::int64_t source_id = 0;
  int source_line = 0;
  Point centre{};
};

/// Collective.
WorstCell worst_cell(const Mesh& mesh);

}  // namespace lobatto
