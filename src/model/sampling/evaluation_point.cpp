#include "model/sampling/evaluation_point.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "model/sampling/checked_value.h"
#include "model/sampling/describe.h"

namespace lobatto {
namespace {

/// Such as "t = 2 and T = 300", with only the variables that the expressions use.
std::string describe_variables(std::span<const Expression> expressions, const EvaluationPoint& where) {
  const auto uses = [&](kernels::Variable variable) {
    return std::any_of(expressions.begin(), expressions.end(), [&](auto& one) { return one.depends_on(variable); });
  };
  std::string text = uses(kernels::variable_time) ? fmt::format("t = {:.6g}", where.time) : "";
  if (uses(kernels::variable_temperature))
    text += fmt::format("{}T = {:.6g}", text.empty() ? "" : " and ", where.temperature);
  return text;
}

}  // namespace

std::string describe_evaluation_point(std::span<const Expression> expressions, const Mesh& mesh,
                                      const EvaluationPoint& where) {
  if (all_constant(expressions)) return "";
  const std::string variables = describe_variables(expressions, where);
  return fmt::format(" at {}{}{}", describe_point(mesh, where.at), variables.empty() ? "" : ", with ", variables);
}

double finite_value(const Expression& expression, const Mesh& mesh, const EvaluationPoint& where) {
  const double value = where.of(expression);
  if (std::isfinite(value)) return value;
  const std::string variables = describe_variables({&expression, 1}, where);
  throw not_finite(expression, mesh, where.at, variables.empty() ? "" : fmt::format("with {}, ", variables));
}

void check_range(const Expression& expression, const Mesh& mesh, const EvaluationPoint& where,
                 const std::function<bool(double)>& is_valid, std::string_view remedy) {
  const double value = finite_value(expression, mesh, where);
  if (is_valid(value)) return;
  throw input_error(
      expression.place(),
      fmt::format("{} is {:.9g}{}", expression.key(), value, describe_evaluation_point({&expression, 1}, mesh, where)),
      remedy);
}

void check_positive(const Expression& expression, const Mesh& mesh, const EvaluationPoint& where) {
  check_range(
      expression, mesh, where, [](double value) { return value > 0; }, "Make it positive everywhere.");
}

}  // namespace lobatto
