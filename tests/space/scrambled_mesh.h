#pragma once

#include <array>
#include <vector>

#include "mesh/mesh.h"

namespace lobatto::test {

/// Takes points to the partner side: x + shift, or with `quarter_turn` from the side y = 0 to the side x = 0.
struct Period {
  Point shift{};
  bool quarter_turn = false;
};

/// A block of unit squares or cubes, cut into cells.
struct Grid {
  std::array<int, 3> size{1, 1, 1};
  /// Those of one dimension, for the squares or cubes in turn. In 3D only one shape, or all four: see mixed_grid().
  std::vector<Shape> shapes;
  std::vector<Period> periods{};
  bool mirrors_cubes = true;  ///< which turns them inside out
};

/// Hexahedra, prisms, pyramids and tetrahedra that conform.
Grid mixed_grid();

/// This rank's part of the grid. Cells are turned at random and dealt at random to the first `ranks` ranks, and
/// vertices have random local and global numbers.
Mesh scrambled_mesh(const Grid& grid, int ranks, unsigned seed);

}  // namespace lobatto::test
