#include "mesh/check/axisymmetry.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "base/exchange.h"
#include "mesh/geometry/geometry.h"

namespace lobatto {
namespace {

void require_flat_section(const Mesh& mesh, const Place& place) {
  if (mesh.dimension != 2)
    throw input_error(place, fmt::format("an axisymmetric case needs a 2D mesh, and this one is {}D", mesh.dimension),
                      "Mesh half of the body's section, with x as the radius and y along the axis; or remove `plane`.");
  if (mesh.space_dimension != 2)
    throw input_error(place, "an axisymmetric mesh must lie flat in x and y, and z varies over this one",
                      "Draw the section in the plane z = 0, with x as the radius and y along the axis.");
}

/// The distance from the axis that counts as round-off. It covers files in single precision, but stays far below the
/// width of the cells there, so that a narrow bore is kept.
double axis_tolerance(const Mesh& mesh, double outer_radius) {
  const double widest = 2e-7 * outer_radius;
  double tolerance = widest;
  for (const CellBlock& block : mesh.blocks)
    for (int cell = 0; cell < block.count; ++cell)
      if (const auto [lower, upper] = bounding_box(block.coordinates_of(cell)); std::abs(lower[0]) <= widest)
        tolerance = std::min(tolerance, 1e-4 * (upper[0] - lower[0]));
  return mesh.communicator.min(tolerance);
}

/// Revolving keeps paired sides alike only if partners have the same radius.
void require_axial_period(const Mesh& mesh, double outer_radius, const Place& place) {
  struct Partner {
    std::int64_t alias;
    double radius;
  };
  Mail<Partner> mail;
  for (const PeriodicEntity& vertex : mesh.periodic)
    if (vertex.dimension == 0)
      mail[home_rank(vertex.aliases[0], mesh.communicator)].push_back(
          {vertex.aliases[0], entity_coordinates(mesh, 0, vertex.entity).front()[0]});
  std::map<std::int64_t, double> radii;
  double mismatch = 0;
  for (const auto& [alias, radius] : deliver(mesh.communicator, std::move(mail)))
    mismatch = std::max(mismatch, std::abs(radii.try_emplace(alias, radius).first->second - radius));
  if (mesh.communicator.any(mismatch > 1e-6 * outer_radius))
    throw input_error(place,
                      "an axisymmetric mesh can be periodic only along its axis, and this one pairs unlike radii",
                      "Pair only sides that are a shift along y apart, or state `periodic: false`.");
}

}  // namespace

bool lies_on_axis(const Mesh& mesh, const Entity& face) {
  return std::ranges::all_of(entity_coordinates(mesh, 1, face), [](const Point& node) { return node[0] == 0; });
}

void prepare_to_revolve(Mesh& mesh, const Place& place) {
  require_flat_section(mesh, place);
  const auto [lower, upper] = bounding_box(mesh);
  const double tolerance = axis_tolerance(mesh, std::max(upper[0], 0.0));
  if (lower[0] < -tolerance)
    throw input_error(place,
                      fmt::format("x is the radius of an axisymmetric mesh, and this one reaches x = {:g}", lower[0]),
                      "Mesh only the half of the section where x >= 0. The axis is the line x = 0.");
  for (CellBlock& block : mesh.blocks)
    for (Point& node : block.coordinates)
      if (node[0] <= tolerance) node[0] = 0;
  require_axial_period(mesh, upper[0], place);
  // The axis is inside the body, so it is none of its outer faces.
  for (Group& group : mesh.groups)
    if (group.name == "boundary" && group.dimension == 1)
      std::erase_if(group.members, [&](const Entity& face) { return lies_on_axis(mesh, face); });
}

}  // namespace lobatto
