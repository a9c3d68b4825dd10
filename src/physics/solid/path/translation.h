#pragma once

#include <span>
#include <vector>

#include "operators/operator.h"
#include "physics/solid/discrete.h"

namespace lobatto {

/// The vector that has this displacement at every node.
Array<double> uniform_displacement(const DiscreteSolid& solid, const Point& translation);

/// The directions in which the body can be moved with no change in its strain, its pressures or its centrifugal force.
std::vector<Point> harmless_translations(const SolidModel& model);

/// The translation of the free nodes, within the span of `directions`, that minimises the energy while the fixed nodes
/// have their `given` displacements. Adding a constant in that span to `given` adds it to the result, unless springs
/// hold the body back. Collective.
Point common_translation(const DiscreteSolid& solid, Operator<double>& stiffness, const Array<double>& given,
                         std::span<const Point> directions);

}  // namespace lobatto
