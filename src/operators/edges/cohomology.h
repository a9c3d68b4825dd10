#pragma once

#include <vector>

#include "space/space.h"

namespace lobatto {

/// What the shape of a mesh adds to the gradients among its curl-free fields.
struct Cohomology {
  /// One node of each part of the mesh that has no held node, where this rank has it. Potentials may be 0 there.
  std::vector<int> roots;
  /// [field][edge]: curl-free, 0 on the held edges, and no sum of them is the gradient of what is 0 at the held nodes.
  /// There is one for each loop around a hole, and for each path between two held parts, that the others do not give.
  std::vector<std::vector<double>> fields;
};

/// For the edge space and the Lagrange space of degree 1. Both ends of a held edge are held, and nothing that hangs is.
/// Collective.
///
/// It counts, and so has no tolerance to choose. The fields are 0 on a spanning forest; a face with one edge left then
/// gives that edge; where none does, an edge starts a new field. At the end the sums of fields are kept that are
/// curl-free on every face (Dłotko and Specogna, 2010).
Cohomology find_cohomology(const Space& edges, const Space& nodes, std::vector<int> held_edges,
                           std::vector<int> held_nodes);

}  // namespace lobatto
