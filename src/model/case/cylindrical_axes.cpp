#include "model/case/cylindrical_axes.h"

#include <cmath>
#include <vector>

#include "input/rule_words.h"
#include "input/values.h"
#include "mesh/geometry/vectors.h"

namespace lobatto {
namespace {

Point square_to(const Point& axis, const Point& vector) { return plus_scaled(vector, -dot(vector, axis), axis); }

/// A vector of a plane mesh may leave out its z.
Point cylinder_vector(const Value& given, const Mesh& mesh) {
  const std::vector<double> numbers = numbers_of(&given);
  if (std::ssize(numbers) < mesh.space_dimension)
    throw input_error(given.place, fmt::format("`{}` has too few coordinates for this mesh", given.key),
                      "Write it as [x, y, z].");
  Point vector{};
  std::copy(numbers.begin(), numbers.end(), vector.begin());
  return vector;
}

}  // namespace

Directions directions_about(const Point& axis, const Point& radial) {
  Point first = square_to(axis, radial);
  if (!(length_of(first) > 1e-8 * length_of(radial)))
    first = square_to(axis, std::abs(axis[0]) < 0.9 ? Point{1, 0, 0} : Point{0, 1, 0});
  first = unit_vector(first);
  return {first, cross(axis, first), axis};
}

Point CylindricalAxes::radius_to(const Point& at) const { return square_to(axis, difference(at, through)); }

Directions CylindricalAxes::directions_at(const Point& at, const Point& nearby) const {
  const Point radius = radius_to(at), inward = difference(nearby, at);
  const double rounding = 1e-9 * length_of(inward) + 1e-14 * (length_of(at) + length_of(through));
  return directions_about(axis, length_of(radius) > rounding ? radius : inward);
}

KeyRule cylindrical_key() {
  using namespace schema;
  return record({
                    per_direction(constant()).as("axis", "The direction of the axis.").by_default("[0, 0, 1]"),
                    per_direction(constant()).as("through", "A point of the axis.").by_default("[0, 0, 0]"),
                })
      .as("cylindrical", "x, y and z stand for the radial, hoop and axial directions about a line.");
}

CylindricalAxes cylindrical_axes_of(const Value& cylindrical, const Mesh& mesh) {
  if (mesh.is_axisymmetric)
    throw input_error(cylindrical.place, "an axisymmetric mesh has cylindrical axes already",
                      "Remove `axes`: x is the radial direction, y the axial one and z the hoop.");
  if (mesh.space_dimension == 1)
    throw input_error(cylindrical.place, "a mesh in 1D space has no cylindrical axes", "Remove `axes`.");
  const Value& given = cylindrical["axis"];
  const Point axis = cylinder_vector(given, mesh);
  if (!std::isnormal(length_of(axis)))
    throw input_error(given.place, "the cylindrical axis has no direction", "Give one, such as [0, 0, 1].");
  if (mesh.space_dimension == 2 && (axis[0] != 0 || axis[1] != 0))
    throw input_error(given.place, "on a 2D mesh the cylindrical axis must be along z",
                      "Write axis: [0, 0, 1]. For a body of revolution about y, use `plane: axisymmetric`.");
  return {unit_vector(axis), cylinder_vector(cylindrical["through"], mesh)};
}

}  // namespace lobatto
