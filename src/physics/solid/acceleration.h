// The forces that act on mass.
#pragma once

#include <optional>

#include "model/case/case.h"
#include "model/case/cylindrical_axes.h"
#include "physics/solid/case_vectors.h"

namespace lobatto {

/// A steady rotation about a line.
struct Spin : CylindricalAxes {
  double rate = 0;  ///< in radians per unit time; 1 if it changes
};

/// The case's `spin`, unless it has none or its rate is 0. Throws an Error if the axis does not suit the mesh.
std::optional<Spin> spin_of(const Case& input, const Mesh& mesh);

/// The force per mass of the case's `gravity` and the spin, at the undeformed positions; none if it is 0 everywhere.
/// Throws an Error if the gravity does not suit the mesh.
std::optional<AffineVector> acceleration_of(const Case& input, const std::optional<Spin>& spin, const Mesh& mesh);

/// The same as expressions, if the gravity or the spin's rate changes in time; otherwise empty.
VectorExpression changing_acceleration(const Case& input, const std::optional<Spin>& spin, const Mesh& mesh);

}  // namespace lobatto
