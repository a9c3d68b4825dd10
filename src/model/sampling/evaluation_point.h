// Checks of coefficients on the host. They run to explain a fault that the device has detected, so they may be slow.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "expression/expression.h"
#include "mesh/mesh.h"

namespace lobatto {

/// Where and when a coefficient is evaluated.
struct EvaluationPoint {
  Point at{};
  double time = 0;
  double temperature = 0;

  double of(const Expression& expression) const { return expression(at, time, temperature); }
};

/// " at POINT", with the time and temperature if the expressions use them; nothing for constants.
std::string describe_evaluation_point(std::span<const Expression> expressions, const Mesh& mesh,
                                      const EvaluationPoint& where);

/// These three throw an Error that names the expression and the evaluation point.
double finite_value(const Expression& expression, const Mesh& mesh, const EvaluationPoint& where);
void check_range(const Expression& expression, const Mesh& mesh, const EvaluationPoint& where,
                 const std::function<bool(double)>& is_valid, std::string_view remedy);
void check_positive(const Expression& expression, const Mesh& mesh, const EvaluationPoint& where);

}  // namespace lobatto
