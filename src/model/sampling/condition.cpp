#include "model/sampling/condition.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "model/sampling/checked_value.h"
#include "model/sampling/describe.h"

namespace lobatto {
namespace {

/// "t = 2 and T = 300", as far as the expressions use them.
std::string describe_variables(std::span<const Expression> expressions, const Condition& condition) {
  const auto uses = [&](kernels::Variable variable) {
    return std::any_of(expressions.begin(), expressions.end(), [&](auto& one) { return one.depends_on(variable); });
  };
  std::string text = uses(kernels::variable_time) ? fmt::format("t = {:.6g}", condition.time) : "";
  if (uses(kernels::variable_temperature))
    text += fmt::format("{}T = {:.6g}", text.empty() ? "" : " and ", condition.temperature);
  return text;
}

}  // namespace

std::string describe_condition(std::span<const Expression> expressions, const Mesh& mesh, const Condition& condition) {
  if (all_constant(expressions)) return "";
  const std::string variables = describe_variables(expressions, condition);
  return fmt::format(" at {}{}{}", describe_point(mesh, condition.at), variables.empty() ? "" : ", with ", variables);
}

double finite_value(const Expression& expression, const Mesh& mesh, const Condition& condition) {
  const double value = condition.of(expression);
  if (std::isfinite(value)) return value;
  const std::string variables = describe_variables({&expression, 1}, condition);
  throw not_finite(expression, mesh, condition.at, variables.empty() ? "" : fmt::format("with {}, ", variables));
}

void check_range(const Expression& expression, const Mesh& mesh, const Condition& condition,
                 const std::function<bool(double)>& is_valid, std::string_view remedy) {
  const double value = finite_value(expression, mesh, condition);
  if (is_valid(value)) return;
  throw input_error(
      expression.place(),
      fmt::format("{} is {:.9g}{}", expression.key(), value, describe_condition({&expression, 1}, mesh, condition)),
      remedy);
}

void check_positive(const Expression& expression, const Mesh& mesh, const Condition& condition) {
  check_range(
      expression, mesh, condition, [](double value) { return value > 0; }, "Make it positive everywhere.");
}

}  // namespace lobatto
