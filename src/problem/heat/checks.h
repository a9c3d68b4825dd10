// Checks of coefficients on the host. They explain a fault that the device has met, and so may be slow.
#pragma once

#include <span>
#include <string>

#include "problem/heat/model.h"
#include "problem/results/field.h"

namespace lobatto {

/// " at POINT", with the time and temperature if the expressions use them; nothing for constants.
std::string describe_condition(std::span<const Expression> expressions, const Mesh& mesh, const Condition& condition);

/// These throw an Error that names the expression and the condition.
double finite_value(const Expression& expression, const Mesh& mesh, const Condition& condition);
void check_not_negative(const Expression& coefficient, const Mesh& mesh, const Condition& condition);
void check_surroundings(const RadiationLoad& radiation, const Mesh& mesh, const Condition& condition);

/// Evaluates every coefficient at the points of quadrature_with(shape, count) on its cells or faces, and throws an
/// Error that names the first that is not finite, or out of its range. `state` gives the time, and the temperature if
/// it has a space. Collective.
void check_coefficients(const HeatModel& model, int count, const NodalValues& state = {});

/// That for the points of every level of multigrid, and for the fixed temperatures. Collective.
void check_all_coefficients(const Case& input, const HeatModel& model, const NodalValues& state = {});

/// That, or else an Error about the range of double precision.
[[noreturn]] void explain_bad_numbers(const Case& input, const HeatModel& model, const NodalValues& state = {});

}  // namespace lobatto
