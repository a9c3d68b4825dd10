#include "estimate/singular/concentrations.h"

#include <algorithm>

#include "base/log.h"
#include "io/table/point_file.h"
#include "mesh/geometry/vectors.h"
#include "mesh/groups.h"
#include "model/case/point_source.h"
#include "model/case/spectral.h"
#include "model/physics.h"

namespace lobatto {
namespace {

Point vector_at(const Value* value, double time) {
  Point vector{};
  const VectorExpression parts = expressions_of(value);
  for (std::size_t i = 0; i < parts.size(); ++i) vector[i] = parts[i].roughly({}, time);
  return vector;
}

/// This rank's share of the points of an entry of `points`.
PointTable points_of(const Value& entry, const Equation& equation) {
  const Mesh& mesh = equation.evidence().mesh;
  const PointSource source = point_source_of(entry);
  if (source.file.empty()) {
    PointTable table;
    if (mesh.communicator.is_root())
      table.positions = {plus_scaled({}, source.scale, vector_at(entry.find("at"), equation.time()))};
    return table;
  }
  const log::Silence silence;  // the solve has said what there is to say of the file
  return read_point_file(
      mesh.communicator, source.file, source.place,
      {mesh.space_dimension, source.scale, {}, {"fx", "fy", "fz", "stiffness", "mass", "power", "conductance"}});
}

void add_points(const Value& entry, const Equation& equation, std::vector<Concentration>& list) {
  const Case& input = equation.evidence().input;
  const bool is_solid = equation.is(EquationKind::solid);
  const PointTable table = points_of(entry, equation);
  const Point given = vector_at(entry.find(is_solid ? "force" : "power"), equation.time());
  const Point gravity = vector_at(input.document.find("gravity"), equation.time());
  for (std::size_t point = 0; point < table.positions.size(); ++point) {
    const auto column = [&](const char* name) {
      const auto found = table.columns.find(name);
      return found == table.columns.end() ? 0 : found->second[point];
    };
    const auto number = [&](const char* name) { return column(name) + equation.number(entry, name, {}); };
    const double mass = is_solid ? number("mass") : 0;
    const Point listed = is_solid ? Point{column("fx"), column("fy"), column("fz")} : Point{column("power")};
    const Point load = plus_scaled(plus_scaled(given, 1, listed), mass, gravity);
    if (load != Point{} && !finds_modes(input.analysis))
      list.push_back({SingularCause::point_load, table.positions[point], load});
    else if (mass + number(is_solid ? "stiffness" : "conductance") > 0)
      list.push_back({SingularCause::point_support, table.positions[point]});
  }
}

void add_groups(const Mesh& mesh, std::span<const Group* const> groups, const Point& load,
                const std::optional<Point>& near, std::vector<Concentration>& list) {
  using enum SingularCause;
  for (const Group* group : groups) {
    if (group->dimension > mesh.dimension - 2) continue;
    const bool is_curve = group->dimension == 1;
    const SingularCause cause =
        load == Point{} ? (is_curve ? line_support : point_support) : (is_curve ? line_load : point_load);
    for (const Entity& member : group->members) {
      const std::vector<Point> nodes = entity_coordinates(mesh, group->dimension, member);
      list.push_back({cause, nodes.front(), load});
      if (!is_curve) continue;
      list.push_back({cause, nodes.back(), load});
      if (near) list.push_back({cause, nearest_on(mesh, 1, member, *near), load});
    }
  }
}

}  // namespace

std::vector<Concentration> concentrated_conditions(const Conditions& conditions, const std::optional<Point>& near) {
  const Equation& equation = conditions.equation();
  std::vector<Concentration> list;
  if (!equation.physics().keys.point.parts.empty())
    for (const Value& entry : entries_of(equation.evidence().input.document, "points"))
      add_points(entry, equation, list);
  const bool has_loads = !finds_modes(equation.evidence().input.analysis);
  for (const BoundEntry& entry : conditions.entries()) {
    add_groups(conditions.mesh(), entry.held, {}, near, list);
    // The loads of a moment differ from point to point, so the solution must show them, as it must a support's.
    const Point force = has_loads ? vector_at(entry.keys->find("force"), equation.time()) : Point{};
    add_groups(conditions.mesh(), entry.loaded, force, near, list);
  }
  return list;
}

}  // namespace lobatto
