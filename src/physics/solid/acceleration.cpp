#include "physics/solid/acceleration.h"

#include <fmt/core.h>

#include <cmath>

#include "mesh/geometry/vectors.h"

namespace lobatto {
namespace {

/// On a plane mesh, z may be given or left out.
Point spin_vector(const Value& given, const Mesh& mesh) {
  if (mesh.is_axisymmetric)
    throw input_error(given.place, fmt::format("an axisymmetric body spins about y, so spin has no `{}`", given.key),
                      "Give the rate alone.");
  const VectorExpression vector = expressions_of(&given);
  return constant_vector(vector.size() == 3 ? vector : whole_vector(vector, mesh));
}

}  // namespace

std::optional<Spin> spin_of(const Case& input, const Mesh& mesh) {
  const Value* given = input.document.find("spin");
  if (given == nullptr) return std::nullopt;
  Spin spin;
  const Expression& rate = (*given)["rate"].expression();
  spin.rate = rate.is_constant() ? rate({}) : 1;
  if (mesh.is_axisymmetric) spin.axis = {0, 1, 0};
  if (const Value* through = given->find("through")) spin.through = spin_vector(*through, mesh);
  if (const Value* axis = given->find("axis")) {
    const Point direction = spin_vector(*axis, mesh);
    if (!std::isnormal(length_of(direction)))
      throw input_error(axis->place, "the axis of the spin has no direction", "Give one, such as [0, 0, 1].");
    spin.axis = unit_vector(direction);
  } else if (mesh.dimension == 3) {
    throw input_error(given->place, "spin needs an axis on a 3D mesh", "Add its direction, such as `axis: [0, 0, 1]`.");
  }
  const bool is_along_z = spin.axis[0] == 0 && spin.axis[1] == 0;
  if (mesh.dimension == 2 && !is_along_z && (spin.axis[2] != 0 || spin.through[2] != 0))
    throw input_error(given->place, "this spin would pull the 2D body out of its plane",
                      "Give an axis along z, or one that lies in the plane z = 0.");
  if (!std::isfinite(spin.rate * spin.rate))
    throw input_error(given->place, "the square of the spin's rate is beyond double precision", "Check its units.");
  return spin.rate == 0 ? std::nullopt : std::optional(spin);
}

std::optional<AffineVector> acceleration_of(const Case& input, const std::optional<Spin>& spin, const Mesh& mesh) {
  const VectorExpression gravity = whole_vector(expressions_of(input.document.find("gravity")), mesh);
  if (mesh.is_axisymmetric && !gravity.front().is_zero())
    throw input_error(gravity.front().place(), "gravity across the axis is not axisymmetric",
                      "Give it along y, as in [0, -9.81]; or mesh the body in 3D.");
  AffineVector field =
      spin ? AffineVector::away_from(spin->axis, spin->through, spin->rate * spin->rate) : AffineVector{};
  field.value = constant_vector(gravity);
  return spin || field.value != Point{} ? std::optional(field) : std::nullopt;
}

VectorExpression changing_acceleration(const Case& input, const std::optional<Spin>& spin, const Mesh& mesh) {
  VectorExpression sum = whole_vector(expressions_of(input.document.find("gravity")), mesh);
  const Expression rate = spin ? input.document["spin"]["rate"].expression() : Expression();
  if (all_constant(sum) && rate.is_constant()) return {};
  if (spin) {
    const Expression square = Expression::parse("T^2", {}, rate.place(), rate.key()).with_temperature(rate);
    AffineVector::away_from(spin->axis, spin->through, 1).add_to(sum, square);
  }
  return sum;
}

}  // namespace lobatto
