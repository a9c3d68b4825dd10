#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "space/space.h"

namespace lobatto {

/// Whether periodic partners are one node. The components of a vector differ between partners that are turned.
enum class Periods { joined, apart };

/// A space that may jump across some inner faces, its seams. Two cells share a node if they are joined around it
/// through faces that are no seams, so the space is continuous where a seam ends inside the mesh.
///
/// A rank that has one side of a node has them all, even those that none of its cells touch. A node's owner is the
/// lowest rank that does have a cell there.
struct SplitSpace {
  Space space;
  std::vector<Entity> seams;         ///< this rank's, ascending
  std::vector<std::size_t> starts;   ///< into `across`, for each
  std::vector<std::int32_t> across;  ///< the other cell's nodes, in the order of the face's own element
  std::vector<int> sides;            ///< of each node that has several, one node after another
  std::vector<int> first_sides{0};   ///< into `sides`, for each such node and one more

  /// The other cell's first node on a seam; the rest follow it.
  const std::int32_t* nodes_across(const Entity& seam) const;
  /// [node]: whether it has another side.
  std::vector<bool> split_nodes() const;
};

/// `seams` ascend, have a cell on either side, and appear once over all ranks. Collective.
SplitSpace make_split_space(const Mesh& mesh, int degree, std::span<const Entity> seams,
                            Periods periods = Periods::joined);

}  // namespace lobatto
