#include "problem/sampling/checked_value.h"

#include <fmt/core.h>

#include <cmath>

#include "problem/sampling/describe.h"

namespace lobatto {

Error not_finite(const Expression& expression, const Mesh& mesh, const Point& at, std::string_view part) {
  return input_error(expression.place(),
                     fmt::format("{}{} is not finite at {}", part, expression.key(), describe_point(mesh, at)),
                     "Look for a division by zero, an overflow, or a root or logarithm of a negative number there.");
}

double finite_value(const Expression& expression, const Mesh& mesh, const Point& at) {
  const double value = expression(at);
  if (!std::isfinite(value)) throw not_finite(expression, mesh, at);
  return value;
}

}  // namespace lobatto
