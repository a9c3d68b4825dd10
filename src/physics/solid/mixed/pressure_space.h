#pragma once

#include <functional>
#include <vector>

#include "model/binding/materials.h"
#include "space/space.h"

namespace lobatto {

/// A space that is continuous within each of some materials, and jumps between them.
struct MaterialSpace {
  Space space;                 ///< the cells of the other materials have the node -1 throughout
  std::vector<int> materials;  ///< [node]
};

/// A rank that has a node of `whole` has it for every material around it, and its owner owns them all. Collective.
MaterialSpace split_by_material(const Space& whole, const MaterialMap& material_of,
                                const std::function<bool(int material)>& wanted);

/// Where the nodes of two spaces are in their union. The owned ones of both come before the others.
struct JoinedNodes {
  int first_owned, first_count, second_owned;

  int of_first(int node) const { return node < first_owned ? node : node + second_owned; }
  int of_second(int node) const { return node + (node < second_owned ? first_owned : first_count); }
};

JoinedNodes joined_nodes(const Space& first, const Space& second);

/// The first space, with the second's nodes beside its own. No cell has those. Collective.
Space joined(const Space& first, const Space& second);

}  // namespace lobatto
