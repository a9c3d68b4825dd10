// Checks of coefficients on the host. They explain a fault that the device has met, and so may be slow.
#pragma once

#include <span>
#include <string>

#include "model/fields/field.h"
#include "physics/heat/model.h"

namespace lobatto {

/// These throw an Error that names the expression and the condition.
void check_not_negative(const Expression& coefficient, const Mesh& mesh, const EvaluationPoint& condition);
void check_surroundings(const RadiationLoad& radiation, const Mesh& mesh, const EvaluationPoint& condition);

/// Evaluates every coefficient at the points of quadrature_with(shape, count) on its cells or faces, and throws an
/// Error that names the first that is not finite, or out of its range. `state` gives the time, and the temperature if
/// it has a space. Collective.
void check_coefficients(const HeatModel& model, int count, const NodalValues& state = {});

/// That for the points of every level of multigrid, and for the fixed temperatures. Collective.
void check_all_coefficients(const HeatCase& input, const HeatModel& model, const NodalValues& state = {});

/// That, or else an Error about the range of double precision.
[[noreturn]] void blame_heat_coefficient(const HeatCase& input, const HeatModel& model, const NodalValues& state = {});

}  // namespace lobatto
