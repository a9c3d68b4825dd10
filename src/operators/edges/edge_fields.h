#pragma once

#include "basis/nedelec.h"
#include "operators/transfer.h"

namespace lobatto {

/// The active field of an edge space (edge_space.h) on some cells.
Binding edge_field(const Dofs& dofs, const CellSet& cells, const Rule& rule, EdgeSlots slots);

/// The same field with each node's own function, but for its sign, in the basis: what a diagonal sums over.
Binding without_orientation(const Binding& field, const NedelecElement& element);

/// As make_transfer, between edge spaces.
Transfer make_edge_transfer(const std::shared_ptr<Dofs>& coarse, const std::shared_ptr<Dofs>& fine);

}  // namespace lobatto
