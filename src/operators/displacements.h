// What matrices and smoothers need to know of Dofs that are displacements.
#pragma once

#include <span>
#include <vector>

#include "operators/dofs.h"
#include "operators/sparse/block_matrix.h"

namespace lobatto {

/// The slanted nodes, then those with fixed entries, each with its projector.
SlantedNodes held_nodes(const Dofs& dofs);

/// Turns this rank's share A of a square matrix into P A P + s (I - P), where P projects the `held` nodes and s is the
/// mean of a node's diagonal entries.
void project_blocks(const SlantedNodes& held, BlockMatrix& matrix);

/// Where the nodes are now, in a body that has moved.
std::vector<Point> current_positions(const Dofs& dofs);

/// [mode][owned entry]: the translations and rotations, less what is held. Collective.
std::vector<std::vector<double>> rigid_modes(const Dofs& dofs);

/// Dofs::zero_fixed on the host, for the leading nodes that `vector` has.
void project_on_host(const Dofs& dofs, std::span<double> vector);

}  // namespace lobatto
