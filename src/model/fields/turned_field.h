#pragma once

#include <span>

#include "model/case/cylindrical_axes.h"
#include "model/fields/field.h"

namespace lobatto {

/// Replaces the 3 components of a vector, or the 6 of a symmetric tensor in VTK's order, by those along `directions`.
void turn_components(const Directions& directions, std::span<double> components);

/// The field with radial, hoop and axial components in place of x, y and z. A field that is the same in any axes, such
/// as a temperature or a magnitude, is returned as it is. The mesh must outlive the result.
Field turned_field(Field field, const CylindricalAxes& axes, const Mesh& mesh);

}  // namespace lobatto
