#pragma once

#include <functional>
#include <vector>

#include "mesh/topology/node_layout.h"
#include "space/split_space.h"

// The steps of make_space.
namespace lobatto {

/// All of them, for an element with any layout.
Space make_space(const Mesh& mesh, int degree, const std::function<NodeLayout(Shape)>& layout_of,
                 Periods periods = Periods::joined);

/// Makes one node of periodic partners that are both on this rank.
void join_periodic_nodes(Space& space, const std::vector<NodeLayout>& layouts);

/// Collective.
HaloPlan find_shared_nodes(const Space& space, const std::vector<NodeLayout>& layouts, Periods periods);

/// Gives each shared node to the lowest rank that has it, moves the others' nodes to the end, and sets the global
/// numbers. Collective.
void assign_owners(Space& space);

/// Replaces each node that is not interior, in the cells and the halo, by numbers[node - interior_count].
void renumber(Space& space, const std::vector<std::int32_t>& numbers);

}  // namespace lobatto
