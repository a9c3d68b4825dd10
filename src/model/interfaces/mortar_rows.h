// The value of each slave node as a sum over a few master nodes. It is the mean of the L2 projections on the node's
// faces, which is the dual mortar method (Wohlmuth, SIAM J. Numer. Anal. 38, 2000), and a local correction wherever
// that mean loses moments: on triangles above degree 1, on distorted faces, at creases, and beside nodes that are held.
#pragma once

#include <vector>

#include "model/interfaces/moment_correction.h"

namespace lobatto {

struct MortarRows {
  std::vector<MortarTerm> terms;  ///< some of all ranks'; those of the same two nodes add up
  std::vector<bool> is_slave;     ///< [node]
};

/// `is_kept` marks the nodes that must keep values of their own, alike on all the ranks that have them. So do the nodes
/// that lie on no master. Collective.
MortarRows mortar_rows(const FaceProjections& projections, const Space& space, const std::vector<bool>& is_kept);

/// [node]: whether it is on a slave face and on a master face too, as where several ties meet. Collective.
std::vector<bool> master_nodes(const FaceProjections& projections, const Space& space);

}  // namespace lobatto
