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
                "(" + rounded_coordinates(entity.centre, mesh, noise, ", ") + ")",
                rounded_coordinates(difference(entity.upper, entity.lower), mesh, noise, " x "), names);
  }
  return row("group", "kind", std::array{"count", "length", "area", "volume"}.at(dimension), "centre", "extent",
             has_names ? "also named" : "") +
         rows;
}

}  // namespace

std::vector<GeometryEntity> measured_entities(const MeshedGeometry& geometry, const Mesh& mesh) {
  std::map<std::string, double> measures;
  for (const Group& group : mesh.groups) measures[group.name] = measure(mesh, group);
  std::vector<GeometryEntity> entities;
  for (const GeometryEntity& entity : geometry.entities)
    if (const auto found = measures.find(group_of(entity)); found != measures.end()) {
      entities.push_back(entity);
      if (entity.measure == 0) entities.back().measure = found->second;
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
