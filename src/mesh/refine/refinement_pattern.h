#pragma once

#include <span>
#include <vector>

#include "mesh/geometry/interpolation.h"
#include "mesh/mesh.h"

namespace lobatto {

/// Midway between two of a cell's vertices, or at one if they are the same.
using Midpoint = std::array<int, 2>;

struct Child {
  Shape shape;
  std::vector<Midpoint> vertices;
  std::vector<int> nodes;  ///< [vertex]: the node of the parent's element of degree 2 that lies there
  Interpolation geometry;  ///< from the parent's coordinates
};

/// A vertex, edge or face of a child, or the child itself.
struct Piece {
  int child = 0;
  int dimension = 0;
  int index = 0;
};

/// One way to cut a cell into children of its own orientation, halving each edge.
struct RefinementPattern {
  std::vector<Child> children;
  /// [dimension][index]: the pieces, of any dimension, in the interior of that entity of the parent.
  std::array<std::vector<std::vector<Piece>>, 4> pieces;
};

/// A tetrahedron has three, one for each diagonal of the octahedron at its heart; other shapes have one. They have
/// children of the same shapes in the same order. A pyramid gives 6 pyramids and 4 tetrahedra.
std::vector<RefinementPattern> refinement_patterns(Shape shape, int order);

/// The pattern whose worst child has the best mean ratio. Every child has a pattern that gives only its parent's and
/// its siblings' shapes, so no later refinement has worse cells than the first.
int best_tetrahedron_pattern(std::span<const Point, 4> vertices);

}  // namespace lobatto
