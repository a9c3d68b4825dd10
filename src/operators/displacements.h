// What matrices and smoothers need to know of Dofs that are displacements.
#pragma once

#include <span>
#include <vector>

#include "operators/dofs.h"

namespace lobatto {

/// The slanted nodes, then those with fixed entries, each with its projector.
SlantedNodes held_nodes(const Dofs& dofs);

/// Where the nodes are now, in a body that has moved.
std::vector<Point> current_positions(const Dofs& dofs);

/// [mode][owned entry]: the translations and rotations, less what is held. Collective.
std::vector<std::vector<double>> rigid_modes(const Dofs& dofs);

/// Dofs::zero_fixed on the host, for the leading nodes that `vector` has.
void project_on_host(const Dofs& dofs, std::span<double> vector);

}  // namespace lobatto
