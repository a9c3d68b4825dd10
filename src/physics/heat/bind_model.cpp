#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <iterator>

#include "mesh/groups.h"
#include "model/binding/axis_values.h"
#include "model/binding/periodic_values.h"
#include "model/binding/totals.h"
#include "model/sampling/mapped_points.h"
#include "model/sampling/named_groups.h"
#include "model/scalar/tensor_coefficient.h"
#include "physics/heat/anchors.h"
#include "physics/heat/checks.h"
#include "physics/heat/flow_checks.h"
#include "physics/heat/given_temperatures.h"
#include "physics/heat/melting_range.h"
#include "physics/heat/model.h"

namespace lobatto {
namespace {

constexpr ScalarWords heat_words{
    .unknown = "temperature",
    .flow = "heat",
    .for_inner_flow =
        "For the heat that crosses them, report the integral of heat_flux over the group, or the heat_flow through the "
        "outer faces on one side of it.",
    .for_outer_resistance = "On an outer face, use convection with a coefficient of 1 / resistance.",
    .for_loaded_resistance = "For heat that arises at a joint, give a source to the cells beside it."};

Expression spread(const Expression& power, const Mesh& mesh, std::span<const Batch> batches, int count) {
  return spread_total(power, mesh, batches, count,
                      "For heat that varies from place to place, use a material's source or a boundary's heat_flux.");
}

/// Empty if it is 0.
std::vector<Expression> bind_velocity(VectorExpression velocity, const Mesh& mesh) {
  if (!velocity.empty() && std::ssize(velocity) != mesh.space_dimension)
    throw input_error(
        velocity[0].place(),
        fmt::format("velocity is a list of {}, but the mesh lies in {}D space", velocity.size(), mesh.space_dimension),
        fmt::format("Give a list of {}.", mesh.space_dimension));
  if (std::ranges::all_of(velocity, std::mem_fn(&Expression::is_zero))) return {};
  velocity.resize(3, Expression());
  return velocity;
}

HeatMaterial bind_material(const HeatCase& input, const HeatMaterialEntry& entry, const Mesh& mesh,
                           std::span<const Batch> cells) {
  HeatMaterial material{bind_tensor(entry.conductivity, mesh), entry.source, entry.reaction};
  if (entry.reaction.is_constant()) check_not_negative(entry.reaction, mesh, {});
  if (entry.power) material.source = spread(*entry.power, mesh, cells, input.quadrature.value);
  if (input.coupling != nullptr) material.source = material.source.plus(input.coupling->source());
  material.velocity = bind_velocity(entry.velocity, mesh);
  material.latent_heat = entry.latent_heat;
  if (input.analysis == Analysis::steady && !material.moves()) return material;
  material.density = entry.density.value();
  material.specific_heat = entry.specific_heat.value();
  return material;
}

void add_loads(const HeatCase& input, const HeatBoundaryEntry& entry, HeatModel& model) {
  if (!entry.heat_flux && !entry.power && !entry.convection && !entry.radiation) return;
  const Mesh& mesh = *model.mesh;
  FaceLoad load{model.faces_named(entry.groups), entry.heat_flux.value_or(Expression()), Expression(), Expression()};
  if (entry.power)
    load.flux = spread(*entry.power, mesh, batches_of(mesh, mesh.dimension - 1, load.faces), input.quadrature.value);
  if (entry.convection) {
    load.coefficient = entry.convection->coefficient;
    load.ambient = entry.convection->ambient;
    if (load.coefficient.is_constant()) check_not_negative(load.coefficient, mesh, {});
  }
  if (entry.radiation) {
    load.radiation = {entry.radiation->emissivity, entry.radiation->ambient, input.stefan_boltzmann,
                      input.absolute_zero.value_or(0)};
    if (load.radiation->ambient.is_constant()) check_surroundings(*load.radiation, mesh, {});
  }
  model.loads.push_back(std::move(load));
}

void add_contacts(const HeatCase& input, HeatModel& model) {
  std::vector<std::vector<Entity>> loaded;
  for (const FaceLoad& load : model.loads) loaded.push_back(load.faces);
  for (const HeatBoundaryEntry& entry : input.boundaries)
    if (entry.resistance) model.add_contact(entry.groups, *entry.resistance, loaded);
}

VariableRanges ranges_of(const HeatCase& input, const HeatModel& model) {
  std::array<double, 6> bounds;  // the lower corner, and minus the upper
  bounds.fill(std::numeric_limits<double>::infinity());
  for (const CellBlock& block : model.mesh->blocks)
    for (const Point& at : block.coordinates)
      for (int i = 0; i < 3; ++i) {
        bounds[i] = std::min(bounds[i], at[i]);
        bounds[3 + i] = std::min(bounds[3 + i], -at[i]);
      }
  model.mesh->communicator.reduce(std::span<double>(bounds), MPI_MIN);
  constexpr double furthest_rise = 1 << 30;
  return {{{bounds[0], -bounds[3]},
           {bounds[1], -bounds[4]},
           {bounds[2], -bounds[5]},
           {0, input.time.end},
           {-furthest_rise, furthest_rise}}};
}

}  // namespace

HeatModel bind_heat_model(const HeatCase& input, const Mesh& mesh) {
  HeatModel model;
  model.mesh = &mesh;
  model.words = heat_words;
  model.coupling = input.coupling;
  model.material_of = assign_materials(input, mesh);
  const MaterialCells cells = cells_by_material(mesh, model.material_of, input.materials.size());
  for (int index = 0; index < std::ssize(input.materials); ++index)
    model.materials.push_back(bind_material(input, input.materials[index], mesh, cells[index]));
  for (const HeatBoundaryEntry& entry : input.boundaries) {
    if (entry.temperature)
      for (FixedValue& fixed : bind_fixed_value(mesh, entry.groups, *entry.temperature, input.degree.value))
        model.fixed.push_back(std::move(fixed));
    add_loads(input, entry, model);
  }
  refuse_values_on_axis(model.fixed, mesh);
  add_contacts(input, model);
  model.add_ties(input);
  require_periodic_values(model.fixed, mesh, input.time.end);
  model.points = CasePoints(input, input.points, heat_point_keys(), mesh);

  if (model.is_nonlinear() && input.analysis == Analysis::modal)
    throw input_error(input.materials_place, "modes are those of a linear problem, and this one depends on T",
                      "Give each coefficient its value at the working temperature, and radiation as convection.");
  if (model.is_nonlinear() || model.carries_heat() || input.analysis == Analysis::transient)
    model.ranges = ranges_of(input, model);
  if (input.analysis != Analysis::modal) set_reference_temperatures(input, model);
  for (std::size_t i = 0; i < cells.size(); ++i)
    check_symmetry(input.materials[i].conductivity, mesh, cells[i], model.typical_temperature);
  if (input.analysis == Analysis::steady) check_anchored(model, input.quadrature.value, input.boundaries_place);
  check_flow(input, model);
  resolve_melting_ranges(input, model);
  return model;
}

}  // namespace lobatto
