#include "physics/solid/contact/pairs.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "mesh/geometry/vectors.h"
#include "model/interfaces/contact_faces.h"
#include "physics/solid/case_vectors.h"

namespace lobatto {
namespace {

Error bad_shape(const Expression& value, std::string_view fault, double time, std::string_view remedy) {
  return input_error(value.place(), fmt::format("{}{}", fault, time > 0 ? fmt::format(" at t = {:.6g}", time) : ""),
                     remedy);
}

Point vector_in_time(const VectorExpression& vector, double time) {
  Point value{};
  for (std::size_t i = 0; i < vector.size(); ++i)
    if (!std::isfinite(value[i] = vector[i](Point{}, time)))
      throw bad_shape(vector[i], "the rigid shape's place is not finite", time, "Check its formula.");
  return value;
}

void check_shape(const ContactPair& pair, const Mesh& mesh) {
  const ContactEntry& entry = pair.entry;
  if (entry.plane) {
    whole_vector(entry.plane->through, mesh);
    whole_vector(entry.plane->normal, mesh);
  }
  if (entry.sphere) whole_vector(entry.sphere->centre, mesh);
  if (entry.sphere && !mesh.periodic.empty())
    throw input_error(entry.place, "contact with a sphere does not work with periodic sides",
                      "Use planes of symmetry, or mesh the sphere as a body.");
  pair.shape_at(0);
}

/// Collective.
bool share_faces(std::span<const Entity> first, std::span<const Entity> second, const Mesh& mesh) {
  const auto is_in_second = [&](const Entity& face) { return std::ranges::binary_search(second, face); };
  return mesh.communicator.any(std::ranges::any_of(first, is_in_second));
}

void check_sides(const ContactPair& pair, const Mesh& mesh) {
  if (share_faces(pair.faces, pair.others, mesh))
    throw input_error(pair.entry.place, "some faces are on both sides of this contact",
                      "Name the two sides apart. The contact of a surface with itself is not built.");
}

/// Whether two entries put the same faces against the same thing. Collective.
bool repeats(const ContactPair& a, const ContactPair& b, double end, const Mesh& mesh) {
  if (a.is_rigid() != b.is_rigid()) return false;
  if (!a.is_rigid())
    return (share_faces(a.faces, b.faces, mesh) && share_faces(a.others, b.others, mesh)) ||
           (share_faces(a.faces, b.others, mesh) && share_faces(a.others, b.faces, mesh));
  const auto coincide_at = [&](double time) {
    const PlacedShape one = a.shape_at(time), other = b.shape_at(time);
    return one.origin == other.origin && one.normal == other.normal && one.radius == other.radius;
  };
  return coincide_at(0) && coincide_at(end) && share_faces(a.faces, b.faces, mesh);
}

}  // namespace

Point PlacedShape::normal_at(const Point& at) const {
  return radius > 0 ? unit_vector(difference(at, origin)) : normal;
}

Point PlacedShape::motion_since(const PlacedShape& earlier, const Point& at) const {
  const Point shift = difference(origin, earlier.origin);
  const double cosine = dot(earlier.normal, normal);
  if (radius > 0 || cosine <= -1) return shift;
  // The plane turns about its origin by the least rotation: Rodrigues' formula.
  const Point axis = cross(earlier.normal, normal), turned = cross(axis, difference(at, earlier.origin));
  return plus_scaled(plus_scaled(shift, 1, turned), 1 / (1 + cosine), cross(axis, turned));
}

PlacedShape ContactPair::shape_at(double time) const {
  if (entry.sphere) {
    const double radius = entry.sphere->radius(Point{}, time);
    if (!(radius > 0 && std::isfinite(radius)))
      throw bad_shape(entry.sphere->radius, fmt::format("the sphere's radius is {:.6g}", radius), time,
                      "Make it positive.");
    return {.origin = vector_in_time(entry.sphere->centre, time), .radius = radius};
  }
  if (!entry.plane) return {};
  const Point normal = vector_in_time(entry.plane->normal, time);
  if (length_of(normal) == 0)
    throw bad_shape(entry.plane->normal.front(), "the plane's normal is 0", time, "Make it point at the body.");
  return {.origin = vector_in_time(entry.plane->through, time), .normal = unit_vector(normal)};
}

std::vector<ContactPair> bind_contact_pairs(const Case& input, const Mesh& mesh) {
  std::vector<ContactPair> pairs;
  for (const ContactEntry& entry : contacts_of(input)) {
    if (entry.is_tied) continue;
    ContactPair pair{entry, contact_faces(mesh, entry.groups), {}};
    if (!pair.is_rigid()) pair.others = contact_faces(mesh, entry.with);
    pair.is_rigid() ? check_shape(pair, mesh) : check_sides(pair, mesh);
    for (const ContactPair& earlier : pairs)
      if (repeats(pair, earlier, input.time.end, mesh))
        throw input_error(entry.place,
                          fmt::format("the entry on line {} has this contact already", earlier.entry.place.line),
                          "Give each pair of faces one entry.");
    pairs.push_back(std::move(pair));
  }
  return pairs;
}

}  // namespace lobatto
