#pragma once

#include "basis/nedelec.h"
#include "operators/transfer.h"

namespace lobatto {

/// The active field of an edge space (edge_space.h) on some cells.
Binding edge_field(const Dofs& dofs, const CellSet& cells, const Rule& rule, EdgeSlots slots);

/// As make_transfer, between edge spaces.
Transfer make_edge_transfer(const std::shared_ptr<Dofs>& coarse, const std::shared_ptr<Dofs>& fine);

}  // namespace lobatto
