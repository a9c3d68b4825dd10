// How closely the cells must follow a geometry, for a case's degree and accuracy.
#pragma once

#include "mesh/cad/meshing.h"

namespace lobatto::cad {

inline constexpr int highest_readable_order = 8;

/// Unless a script says otherwise.
inline constexpr int cells_around_circle = 12;

/// Multiplies that number.
double curvature_factor(const Meshing& meshing);

/// The error in the slope of a polynomial of this order through equidistant points of an arc, which turns through this
/// angle. A stress or a flux on a wall errs by a few times as much.
double slope_error(double turn, int order);

bool needs_straight_cells(const Meshing& meshing);

/// For cells whose edges turn through this angle at most.
int order_for(const Meshing& meshing, int dimension, double turn);

}  // namespace lobatto::cad
