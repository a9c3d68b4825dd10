#include "physics/solid/case_vectors.h"

#include <fmt/core.h>

#include "base/wording.h"
#include "mesh/geometry/vectors.h"

namespace lobatto {

void require_length(const Place& place, std::string_view key, std::int64_t length, const Mesh& mesh) {
  if (length == mesh.dimension) return;
  throw input_error(place,
                    fmt::format("{} has {}, but the mesh is {}D", key, counted(length, "component"), mesh.dimension),
                    fmt::format("Write it as [{}].", mesh.dimension == 2 ? "x, y" : "x, y, z"));
}

VectorExpression whole_vector(const VectorExpression& vector, const Mesh& mesh) {
  if (vector.empty()) return VectorExpression(mesh.dimension);
  require_length(vector.front().place(), vector.front().key(), std::ssize(vector), mesh);
  return vector;
}

Point constant_vector(const VectorExpression& vector, double time) {
  Point value{};
  for (std::size_t i = 0; i < vector.size(); ++i) value.at(i) = vector[i]({}, time);
  return value;
}

AffineVector AffineVector::away_from(const Point& axis, const Point& origin, double factor) {
  AffineVector field{.origin = origin};
  for (int i = 0; i < 3; ++i)
    for (int j = 0; j < 3; ++j) field.gradient[i][j] = factor * ((i == j ? 1 : 0) - axis[i] * axis[j]);
  return field;
}

AffineVector AffineVector::around(const Point& turn, const Point& origin) {
  const auto [x, y, z] = turn;
  return {.gradient = {{{0, -z, y}, {z, 0, -x}, {-y, x, 0}}}, .origin = origin};
}

Point AffineVector::operator()(const Point& at) const {
  Point result = value;
  for (int i = 0; i < 3; ++i) result[i] += dot(gradient[i], difference(at, origin));
  return result;
}

VectorExpression AffineVector::expressions(int count, const Place& place, const std::string& key) const {
  VectorExpression components;
  for (int i = 0; i < count; ++i) {
    Parameters numbers{{"value", value[i]}};
    std::string text = "value";
    for (int j = 0; j < 3; ++j) {
      if (gradient[i][j] == 0) continue;
      numbers[fmt::format("slope{}", j)] = gradient[i][j];
      numbers[fmt::format("origin{}", j)] = origin[j];
      text += fmt::format(" + slope{0} * ({1} - origin{0})", j, "xyz"[j]);
    }
    components.push_back(Expression::parse(text, numbers, place, key));
  }
  return components;
}

void AffineVector::add_to(VectorExpression& sum, const Expression& factor) const {
  const VectorExpression own = expressions(static_cast<int>(sum.size()), factor.place(), factor.key());
  for (std::size_t i = 0; i < sum.size(); ++i)
    sum[i] = own[i].times(kernels::variable_temperature).with_temperature(factor).plus(sum[i]);
}

}  // namespace lobatto
