#pragma once

#include <array>
#include <span>
#include <vector>

#include "mesh/facets/facets.h"
#include "mesh/topology/distributed_topology.h"

namespace lobatto::walls {

/// An end of a line, or an edge of a triangle or a quadrilateral.
struct Side {
  Point conormal{};  ///< the unit tangent that leaves the piece at right angles, at the side's middle
  double width = 0;  ///< of the piece, across this side
};

/// One line, triangle or quadrilateral of a wall.
struct Piece {
  WallFacet facet{};
  Shape shape = Shape::line;
  int order = 1;
  Corners vertices{};
  std::array<Side, 4> sides{};
  double measure = 0;
  double depth = 0;    ///< of its cell's centre
  double turning = 0;  ///< the largest angle by which it curves from its centre to a side
  Point bulge{};       ///< the mean offset from it to the smooth wall

  int side_count() const { return shape == Shape::line ? 2 : shape == Shape::triangle ? 3 : 4; }
};

/// The outer faces, and both sides of the faces between cells that differ in their groups. Collective.
std::vector<Piece> faces_of_walls(const Mesh& mesh, const DistributedTopology& topology,
                                  std::span<const Entity> outer_faces);

std::vector<Piece> cells_as_walls(const Mesh& mesh);

/// Gives each shared vertex the largest of its ranks' values. Those that are 0 are not sent. Collective.
void share_largest(const Mesh& mesh, const DistributedTopology& topology, std::vector<double>& at_vertices);

}  // namespace lobatto::walls
