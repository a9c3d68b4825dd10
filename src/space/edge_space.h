#pragma once

#include <span>
#include <vector>

#include "basis/nedelec.h"
#include "space/space.h"

namespace lobatto {

/// The space of nedelec_element(shape, degree), whose nodes are that element's unknowns. Each edge and face has the
/// segments that its global vertex numbers give it, whichever cell looks at it. So `cell_nodes` holds the entries of
/// kernels/oriented.h, and ranks exchange plain numbers. Collective. The mesh must outlive the space.
Space make_edge_space(const Mesh& mesh, int degree);

/// The segment's index in `among`, with the flip bit set if it is reversed there; or -1.
int find_segment(std::span<const Segment> among, Segment segment);

/// [cell][segment of the element]: the node that is the integral along the segment, flipped if it runs the other way.
/// The one side of each small triangle that is no node is a gap. `cell_nodes` are any cells' rows of an edge space.
std::vector<int> segment_nodes(const NedelecElement& element, std::span<const int> cell_nodes);

/// [cell][function of the element, then the sum of each pair's]: the node whose function on that cell is this one, or
/// its negative, or else a gap. There are no flags.
std::vector<int> function_nodes(const NedelecElement& element, std::span<const int> cell_nodes);

/// [node of the edge space][tail, head], in the Lagrange space of its degree.
std::vector<int> segment_ends(const Space& edges, const Space& nodes);

}  // namespace lobatto
