#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "model/sampling/entity_index.h"
#include "model/supports/holding_sides.h"

namespace lobatto {

/// One of this rank's entities that some condition holds.
struct HeldEntity {
  int dimension = 0;
  Entity entity;
  std::span<const EntityIndex::Entry> holds;
  std::span<const EntityIndex::Entry> reports;  ///< those that ask for it
};

/// A node of a held entity.
struct HeldNode {
  int holder = 0;
  std::int32_t node = 0;
  Point at{};
};

/// Which held entities meet at which nodes of a space. It does not change from one solution to the next.
///
/// A node is contested if some report asks for one of its entities but not for another, or if it is periodic, so that
/// its entities give it different levers. Only there does it matter how the node's total is divided.
struct HeldNodes {
  /// An entity's claim on a contested node.
  struct Share : HeldNode {
    int contested = 0;         ///< the node's number in `contested_space`
    double measure = 0;        ///< of the entity
    bool meets_lower = false;  ///< a held point, or a held curve in 3D, has the node, and its dimension is lower
  };

  std::vector<HeldEntity> holders;  ///< ascending
  /// The nodes that some report asks for and that are not contested. Each appears once over all ranks.
  std::vector<HeldNode> whole;
  std::vector<Share> shares;  ///< by ascending holder
  /// Has the contested nodes and their halo, for combine_shared, but no cells.
  Space contested_space;
  std::vector<std::int32_t> contested;  ///< their numbers in the whole space, ascending
  std::vector<HoldingSides> sides;      ///< around the contested nodes
  bool any_contested = false;           ///< on any rank
  bool any_meets_lower = false;         ///< likewise
};

/// The indices list the entities of each hold and of each report, and must outlive the result. Collective.
HeldNodes find_held_nodes(const Space& space, const EntityIndex& held, const EntityIndex& asked, int quadrature);

}  // namespace lobatto
