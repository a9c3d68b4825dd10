#pragma once

#include <span>
#include <vector>

#include "mesh/topology.h"

// Checks of a whole mesh that came from a file, once its cells are oriented. They throw input errors at a cell's line.
namespace lobatto {

/// Refuses tangled and degenerate cells.
void require_valid_cells(const Mesh& mesh);

/// The faces that only one cell has, ascending. Refuses cells that overlap, or that meet in part of a face.
std::vector<Entity> checked_outer_faces(const Mesh& mesh, const Topology& topology);

/// Gives a notice if different vertices of outer faces lie at one place.
void warn_of_unglued_parts(const Mesh& mesh, std::span<const Entity> outer_faces);

}  // namespace lobatto
