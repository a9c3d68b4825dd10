#pragma once

#include "mesh/plex/cell_order.h"

namespace lobatto::halving {

/// `halvings` is positive for the cells that are to be halved next. Raises it to 1 for the others that must be too, to
/// keep the rules of mesh/hanging.h. The result does not depend on the partition. Collective.
void close_marks(const Mesh& mesh, CellTable& halvings);

}  // namespace lobatto::halving
