#pragma once

#include <array>
#include <cstdint>

#include "mesh/adapt/bisection/interfaces.h"
#include "mesh/plex/distribute.h"

namespace lobatto {

/// Where a simplex and its descendants are bisected (Arnold, Mukherjee and Pouly, SIAM J. Sci. Comput. 22, 2000). Each
/// triangle is cut from its newest vertex, in whichever cells it lies. So neighbours agree, and a tetrahedron's
/// descendants have 72 shapes at most, a triangle's 4. All numbers are those of the reference cell's vertices.
struct Marking {
  std::array<int, 2> edge{0, 1};  ///< the one that is cut
  std::array<int, 4> newest{};    ///< of a tetrahedron's face, by the vertex opposite that face
  bool is_flagged = false;

  /// That of the child which has the new vertex in the place of edge[end].
  Marking of_child(int dimension, int end) const;

  /// A number below `code_count`.
  int code() const;
  static Marking decoded(int code);
  static constexpr int code_count = 1 << 13;
};

/// The code of each cell's first marking, which cuts every cell and face at its longest edge. Collective.
CellData first_markings(const Mesh& mesh, const Interfaces& interfaces);

}  // namespace lobatto
