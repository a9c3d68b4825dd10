#include "model/sampling/checked_value.h"

#include <fmt/core.h>

#include <cmath>

#include "model/sampling/describe.h"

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

Error beyond_double_precision(const Place& place, std::string_view suspects) {
  return input_error(place, "the equations have numbers too large or too small for double precision",
                     fmt::format("Check {} and the mesh's scale, and use units that keep them moderate.", suspects));
}

}  // namespace lobatto
