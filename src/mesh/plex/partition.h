#pragma once

#include "mesh/plex/migrate.h"

namespace lobatto {

/// A rank for each of this rank's cells, chosen in parallel by PETSc's partitioner from the graph of cells that share a
/// face. Collective.
CellTable partition(const Mesh& mesh);

/// Whether PETSc's options name a partitioner.
bool partitioner_is_chosen();

}  // namespace lobatto
