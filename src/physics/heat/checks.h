// Checks of coefficients on the host. They run to explain a fault that the device has detected, so they may be slow.
#pragma once

#include <span>
#include <string>

#include "model/fields/field.h"
#include "physics/heat/model.h"

namespace lobatto {

/// These two throw an Error that names the expression and the evaluation point.
void check_not_negative(const Expression& coefficient, const Mesh& mesh, const EvaluationPoint& where);
void check_surroundings(const RadiationLoad& radiation, const Mesh& mesh, const EvaluationPoint& where);

/// Evaluates every coefficient at the points of quadrature_with(shape, count) on its cells or faces. Throws an Error
/// that names the first one that is not finite, or is out of range. `state` gives the time and, if it has a space, the
/// temperature. Collective.
void check_coefficients(const HeatModel& model, int count, const NodalValues& state = {});

/// Calls check_coefficients() for the points of every level of multigrid, and checks the fixed temperatures.
/// Collective.
void check_all_coefficients(const HeatCase& input, const HeatModel& model, const NodalValues& state = {});

/// Throws the Error of check_all_coefficients(), or else one about the range of double precision.
[[noreturn]] void throw_bad_heat_coefficient(const HeatCase& input, const HeatModel& model,
                                             const NodalValues& state = {});

}  // namespace lobatto
