#include "geometry_listing.h"

#include <fmt/core.h>

#include <cmath>
#include <map>
#include <nlohmann/json.hpp>

#include "mesh/geometry/vectors.h"

namespace lobatto {
namespace {

std::string group_of(const GeometryEntity& entity) {
  return fmt::format("{}_{}", entity_word(entity.dimension), entity.number);
}

/// OpenCASCADE pads its boxes a little, so what is below `noise` is 0.
std::string rounded_coordinates(const Point& point, const Mesh& mesh, double noise, std::string_view separator) {
  std::string text;
  for (int axis = 0; axis < mesh.space_dimension; ++axis)
    text += fmt::format("{}{:.4g}", axis > 0 ? separator : "", std::abs(point[axis]) < noise ? 0 : point[axis]);
  return text;
}

std::string entity_table(std::span<const GeometryEntity> entities, int dimension, const Mesh& mesh, double noise) {
  const auto row = [](std::string_view group, std::string_view kind, std::string_view measure, std::string_view centre,
                      std::string_view extent, std::string_view names) {
    std::string text =
        fmt::format("\n{:<9} {:<9} {:>9}  {:<26} {:<22} {}", group, kind, measure, centre, extent, names);
    return text.erase(text.find_last_not_of(' ') + 1);
  };
  std::string rows;
  bool has_names = false;
  for (const GeometryEntity& entity : entities) {
    if (entity.dimension != dimension) continue;
    std::string names;
    for (const std::string& name : entity.names) names += (names.empty() ? "" : ", ") + name;
    has_names = has_names || !names.empty();
    rows += row(group_of(entity), entity.kind.empty() ? "-" : entity.kind, fmt::format("{:.5g}", entity.measure),
                fmt::format("({})", rounded_coordinates(entity.centre, mesh, noise, ", ")),
                rounded_coordinates(difference(entity.upper, entity.lower), mesh, noise, " x "), names);
  }
  return row("group", "kind", std::array{"count", "length", "area", "volume"}.at(dimension), "centre", "extent",
             has_names ? "also named" : "") +
         rows;
}

/// Collective.
BoundingBox box_of_nodes(const Mesh& mesh, const Group& group) {
  BoundingBox box = bounding_box(std::span<const Point>());
  for (const Entity& member : group.members) {
    const BoundingBox own = bounding_box(entity_coordinates(mesh, group.dimension, member));
    enlarge(box, own.lower, own.upper);
  }
  mesh.communicator.reduce(std::span<double>(box.lower), MPI_MIN);
  mesh.communicator.reduce(std::span<double>(box.upper), MPI_MAX);
  return box;
}

/// Gmsh's box is exact for planes and cylinders, but may be far too wide for a spline. That of the nodes is a little
/// too narrow where they miss a crest.
void tighten_box(GeometryEntity& entity, const BoundingBox& nodes, int axes) {
  const double slack = 0.02 * length_of(difference(nodes.upper, nodes.lower));
  for (int axis = 0; axis < axes; ++axis) {
    if (entity.lower[axis] < nodes.lower[axis] - slack) entity.lower[axis] = nodes.lower[axis];
    if (entity.upper[axis] > nodes.upper[axis] + slack) entity.upper[axis] = nodes.upper[axis];
  }
}

}  // namespace

std::vector<GeometryEntity> measured_entities(const MeshedGeometry& geometry, const Mesh& mesh) {
  std::map<std::string, std::pair<double, BoundingBox>> of_groups;
  for (const Group& group : mesh.groups) of_groups[group.name] = {measure(mesh, group), box_of_nodes(mesh, group)};
  std::vector<GeometryEntity> entities;
  for (GeometryEntity entity : geometry.entities) {
    const auto found = of_groups.find(group_of(entity));
    if (found == of_groups.end()) continue;
    tighten_box(entity, found->second.second, mesh.space_dimension);
    if (entity.measure == 0) {
      entity.measure = found->second.first;
      entity.centre = plus_scaled(entity.lower, 0.5, difference(entity.upper, entity.lower));
    }
    entities.push_back(std::move(entity));
  }
  return entities;
}

std::string entity_tables(std::span<const GeometryEntity> entities, const Mesh& mesh) {
  const double noise = 1e-5 * length_of(difference(entities.front().upper, entities.front().lower));
  return entity_table(entities, mesh.dimension, mesh, noise) + '\n' +
         entity_table(entities, mesh.dimension - 1, mesh, noise);
}

nlohmann::ordered_json geometry_json(const std::string& unit, std::span<const GeometryEntity> entities,
                                     const Mesh& mesh) {
  using Json = nlohmann::ordered_json;
  const auto listed = [&](const Point& point) {
    return std::vector(point.begin(), point.begin() + mesh.space_dimension);
  };
  Json geometry{{"unit", unit.empty() ? Json() : Json(unit)}, {"entities", Json::array()}};
  for (const GeometryEntity& entity : entities)
    geometry["entities"].push_back({{"group", group_of(entity)},
                                    {"dimension", entity.dimension},
                                    {"number", entity.number},
                                    {"names", entity.names},
                                    {"kind", entity.kind},
                                    {"measure", entity.measure},
                                    {"centre", listed(entity.centre)},
                                    {"lower", listed(entity.lower)},
                                    {"upper", listed(entity.upper)}});
  return geometry;
}

}  // namespace lobatto
