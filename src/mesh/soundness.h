#pragma once

#include <span>
#include <vector>

#include "mesh/spread_topology.h"

// Checks of a mesh that came from a file, once its cells are oriented. They are collective, and throw an input error at
// the line of the first cell at fault.
namespace lobatto {

/// Refuses tangled and degenerate cells.
void require_valid_cells(const Mesh& mesh);

/// This rank's faces that only one cell has, ascending. Refuses cells that overlap, or that meet in part of a face.
std::vector<Entity> checked_outer_faces(const Mesh& mesh, const SpreadTopology& topology);

/// Gives a notice if different vertices of outer faces lie at one place, or else if outer faces lie against cells.
void warn_of_unglued_parts(const Mesh& mesh, std::span<const Entity> outer_faces);

}  // namespace lobatto
