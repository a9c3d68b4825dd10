#include "problem/heat/heat_flow.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <memory>
#include <numeric>

#include "base/text.h"
#include "mesh/groups.h"
#include "problem/heat/conductivity.h"
#include "problem/results/apportion.h"
#include "problem/results/reductions.h"
#include "problem/results/solution_sampler.h"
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
    constexpr std::string_view remedy =
        "For the heat that crosses them, report the integral of heat_flux over the group, or the heat_flow through the "
        "outer faces on one side of it.";
    for (const Contact& contact : model.contacts)
      if (mesh.communicator.any(without(bare, contact.faces).size() < bare.size()))
        throw input_error(place, fmt::format("no heat leaves through {}: it has faces with a resistance", name),
                          remedy);
    const std::vector<Batch> sides = batches_from_all_sides(mesh, group.dimension, bare);
    if (mesh.communicator.any(std::any_of(sides.begin(), sides.end(), [](const Batch& one) { return one.sides > 1; })))
      throw input_error(
          place, fmt::format("no heat leaves through {}: it has inner faces with no boundary condition", name), remedy);
  }
}

/// Collective.
double load_outflow(const FaceLoad& load, const HeatState& state, std::span<const Entity> asked, int quadrature) {
  const Mesh& mesh = *state.space.mesh;
  std::vector<Entity> faces;
  std::set_intersection(load.faces.begin(), load.faces.end(), asked.begin(), asked.end(), std::back_inserter(faces));
  const auto compute = [&](const CellState& cell, std::span<double> result) {
    for (std::size_t point = 0; point < result.size(); ++point)
      result[point] = -load.inflow({cell.positions[point], state.time, cell.values[point]});
  };
  const Field outflow{"outflow", 1, 1, true, compute};
  return integrate(outflow, state.values(), batches_of(mesh, mesh.dimension - 1, faces), quadrature).front();
}

/// The heat that the computed flux takes out, less what the faces' loads take.
FaceDensity conducted_out(const HeatModel& model, const HeatState& state, const Batch& faces,
                          std::span<const Point> points) {
  const auto sampler = std::make_shared<SolutionSampler>(state.values(), faces.block, points);
  return [&model, &faces, sampler](int cell, std::span<const Point> normals, std::span<double> densities) {
    const CellState found = sampler->values_and_gradients(cell);
    const HeatMaterial& material = model.materials[model.material_of[faces.block][cell]];
    for (std::size_t point = 0; point < normals.size(); ++point) {
      const Condition here{found.positions[point], found.time, found.values[point]};
      densities[point] =
          dot(flux_of(conductivity_at(material.conductivity, here), found.gradients[point]), normals[point]);
      for (const FaceLoad& load : model.loads)
        if (is_among(load.faces, faces, cell)) densities[point] += load.inflow(here);
    }
  };
}

/// The asked entities' part of the heat that leaves at the nodes that one entry of HeatModel::fixed has won.
/// Collective.
double fixed_outflow(const HeatModel& model, int entry, const HeatState& state, const AskedEntities& asked,
                     int quadrature) {
  NodalTotals known{model.fixed[entry].groups, {}, {}};
  for (std::size_t i = 0; i < state.fixed.nodes.size(); ++i) {
    if (state.fixed.entries[i] != entry) continue;
    known.nodes.push_back(state.fixed.nodes[i]);
    known.totals.push_back(state.outflow[i]);
  }
  const auto densities = [&](const Batch& faces, std::span<const Point> points) {
    return conducted_out(model, state, faces, points);
  };
  const std::vector<double> parts = apportion(known, asked, state.space, densities, quadrature);
  return model.mesh->communicator.sum(std::accumulate(parts.begin(), parts.end(), 0.0));
}

}  // namespace

HeatReport bind_heat_flow(const ReportEntry& entry, const HeatModel& model, int quadrature) {
  const Mesh& mesh = *model.mesh;
  const std::vector<const Group*> groups = boundary_groups(mesh, entry.groups);
  for (const Group* group : groups) check_group(*group, model, entry.place);
  const AskedEntities asked = members_by_dimension(groups);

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
