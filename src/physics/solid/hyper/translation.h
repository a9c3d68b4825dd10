#pragma once

#include "mesh/geometry/geometry.h"
#include "operators/operator.h"

namespace lobatto {

/// The vector that has this displacement at every node.
Array<double> uniform_displacement(const Dofs& dofs, const Point& translation);

/// The translation of the free nodes that leaves the least energy, while the others have their `given` displacements.
/// A constant that is added to those is added to this, unless springs hold the body back. Collective.
Point common_translation(Operator<double>& stiffness, const Array<double>& given);

}  // namespace lobatto
