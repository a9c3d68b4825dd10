#pragma once

#include <vector>

#include "mesh/numbering_layout.h"
#include "mesh/space.h"

// The steps of make_space.
namespace lobatto {

/// Sets `interior_count`, `count` and `cell_nodes` as if this rank were alone. `layouts` has one for each block.
void number_local_nodes(Space& space, const std::vector<NodeLayout>& layouts);

/// Collective.
HaloPlan find_shared_nodes(const Space& space, const std::vector<NodeLayout>& layouts);

/// Gives each shared node to the lowest rank that has it, moves the others' nodes to the end, and sets the global
/// numbers. Collective.
void assign_owners(Space& space);

/// Replaces each node from `first` on by numbers[node - first].
void renumber(std::span<std::int32_t> nodes, std::int32_t first, const std::vector<std::int32_t>& numbers);

}  // namespace lobatto
