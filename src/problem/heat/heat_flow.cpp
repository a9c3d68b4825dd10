#include "problem/heat/heat_flow.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>

#include "mesh/groups.h"
#include "problem/case/text.h"
#include "problem/heat/fixed_outflow.h"
#include "problem/results/reductions.h"
#include "problem/sampling/named_groups.h"

namespace lobatto {
namespace {

std::vector<Entity> without(const std::vector<Entity>& all, const std::vector<Entity>& some) {
  std::vector<Entity> rest;
  std::set_difference(all.begin(), all.end(), some.begin(), some.end(), std::back_inserter(rest));
  return rest;
}

/// The group's members that no boundary entry names.
std::vector<Entity> without_condition(const Group& group, const HeatModel& model) {
  std::vector<Entity> rest = group.members;
  for (const FixedTemperature& fixed : model.fixed)
    rest = without(rest, members_with_dimension(fixed.groups, group.dimension));
  if (group.dimension == model.mesh->dimension - 1)
    for (const FaceLoad& load : model.loads) rest = without(rest, load.faces);
  return rest;
}

void check_group(const Group& group, const HeatModel& model, const Place& place) {
  const Mesh& mesh = *model.mesh;
  const std::vector<Entity> bare = without_condition(group, model);
  const std::string name = in_quotes(label_of(group));
  if (group.dimension != mesh.dimension - 1) {
    if (mesh.communicator.all(bare.size() == group.members.size()))
      throw input_error(place,
                        fmt::format("no heat leaves through {}: it holds {} whose temperature is not fixed", name,
                                    kind_of_group(group.dimension)),
                        fmt::format("Name {} on the boundary, or a group that has a fixed temperature.",
                                    kind_of_group(mesh.dimension - 1)));
  } else if (group.has_inner_faces) {
    const std::vector<Batch> sides = batches_from_all_sides(mesh, group.dimension, bare);
    if (mesh.communicator.any(std::any_of(sides.begin(), sides.end(), [](const Batch& one) { return one.sides > 1; })))
      throw input_error(place,
                        fmt::format("no heat leaves through {}: it has inner faces with no boundary condition", name),
                        "For the heat that crosses them, report the integral of heat_flux over the group, or the "
                        "heat_flow through the outer faces on one side of it.");
  }
}

/// Collective.
double load_outflow(const FaceLoad& load, const HeatState& state, std::span<const Entity> asked, int quadrature) {
  const Mesh& mesh = *state.space.mesh;
  std::vector<Entity> faces;
  std::set_intersection(load.faces.begin(), load.faces.end(), asked.begin(), asked.end(), std::back_inserter(faces));
  const auto compute = [&](const CellState& cell, std::span<double> result) {
    for (std::size_t point = 0; point < result.size(); ++point)
      result[point] = -load.inflow(cell.positions[point], cell.values[point]);
  };
  const Field outflow{"outflow", 1, 1, true, compute};
  return integrate(outflow, {&state.space, state.temperature}, batches_of(mesh, mesh.dimension - 1, faces), quadrature)
      .front();
}

}  // namespace

HeatReport bind_heat_flow(const ReportEntry& entry, const HeatModel& model, int quadrature) {
  const Mesh& mesh = *model.mesh;
  const std::vector<const Group*> groups = boundary_groups(mesh, entry.groups);
  for (const Group* group : groups) check_group(*group, model, entry.place);
  AskedEntities asked;
  for (int dimension = 0; dimension <= mesh.dimension; ++dimension)
    asked[dimension] = members_with_dimension(groups, dimension);

  return [name = entry.name, &model, asked, quadrature](const HeatState& state) {
    double flow = 0;
    for (const FaceLoad& load : model.loads)
      flow += load_outflow(load, state, asked[model.mesh->dimension - 1], quadrature);
    for (int fixed = 0; fixed < std::ssize(model.fixed); ++fixed)
      flow += fixed_outflow(model, fixed, state, asked, quadrature);
    return ReportValue{name, {flow}, false, {}};
  };
}

}  // namespace lobatto
