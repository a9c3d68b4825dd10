#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "model/sampling/entity_index.h"
#include "model/supports/support_sides.h"
#include "space/hanging_nodes.h"

namespace lobatto {

/// One of this rank's entities on which some constraint acts.
struct SupportEntity {
  int dimension = 0;
  Entity entity;
  std::span<const EntityIndex::Entry> constraints;
  std::span<const EntityIndex::Entry> reports;  ///< the reports that include the entity
};

/// A node of a support.
struct SupportNode {
  int support = 0;
  std::int32_t node = 0;
  Point at{};
};

/// Which supports meet at which nodes of a space. This does not change from one solution to the next.
///
/// A node is contested if some report includes one of its supports but not another, or if it is periodic, so that its
/// supports give it different lever arms. Only at contested nodes does it matter how the reaction is divided. A
/// hanging node has no reaction of its own, and counts as contested if one of its masters is.
struct SupportNodes {
  /// One support's share in a contested node.
  struct Share : SupportNode {
    int contested = 0;         ///< the node's number in `contested_space`
    double measure = 0;        ///< the support's length, area or volume
    bool meets_lower = false;  ///< the node is also on a constrained point, or curve in 3D, of lower dimension
    int in_support = 0;        ///< the node's number in the support's own element
  };

  std::vector<SupportEntity> supports;  ///< ascending
  /// The nodes that some report includes and that are not contested. Each appears once over all ranks.
  std::vector<SupportNode> whole;
  std::vector<Share> shares;  ///< by ascending support
  /// A space with only the contested nodes and their halo, for combine_shared. It has no cells.
  Space contested_space;
  std::vector<std::int32_t> contested;  ///< the contested nodes' numbers in the full space, ascending
  std::vector<SupportSides> sides;      ///< around the contested nodes
  std::optional<HangingNodes> hanging;  ///< if the mesh has any
  bool any_contested = false;           ///< on any rank
  bool any_meets_lower = false;         ///< on any rank
};

/// `constrained` and `reported` list the entities of each constraint and of each report. They must outlive the result.
/// Collective.
SupportNodes find_support_nodes(const Space& space, const EntityIndex& constrained, const EntityIndex& reported,
                                int quadrature);

}  // namespace lobatto
