#pragma once

#include "mesh/geometry/geometry.h"
#include "operators/operator.h"

namespace lobatto {

/// The vector that has this displacement at every node.
Array<double> uniform_displacement(const Dofs& dofs, const Point& translation);

/// The translation of the free nodes that minimises the energy, while the fixed nodes have their `given` displacements.
/// Adding a constant to `given` adds it to the result, unless springs hold the body back. Collective.
Point common_translation(Operator<double>& stiffness, const Array<double>& given);

}  // namespace lobatto
