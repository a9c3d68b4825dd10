#pragma once

#include <vector>

#include "operators/links.h"
#include "space/hanging_nodes.h"

namespace lobatto {

/// The terms by which the space's hanging nodes follow their masters, as ties for link_nodes().
std::vector<LinkTerm> hanging_links(const HangingNodes& hanging, const Space& space);

/// As link_nodes(), for a Lagrange space, with its hanging nodes among the ties. The Dofs must not hold any of those.
/// Collective.
void link_hanging_nodes(Dofs& dofs, std::vector<LinkTerm> ties = {}, std::vector<LinkTerm> others = {});

}  // namespace lobatto
