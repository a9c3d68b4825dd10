#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <iterator>

#include "mesh/groups.h"
#include "problem/binding/periodic_values.h"
#include "problem/binding/totals.h"
#include "problem/heat/anchors.h"
#include "problem/heat/checks.h"
#include "problem/heat/conductivity.h"
#include "problem/heat/given_temperatures.h"
#include "problem/heat/model.h"
#include "problem/sampling/mapped_points.h"
#include "problem/sampling/named_groups.h"

namespace lobatto {
namespace {

Expression spread(const Expression& power, const Mesh& mesh, std::span<const Batch> batches, int count) {
  return spread_total(power, mesh, batches, count,
                      "For heat that varies from place to place, use a material's source or a boundary's heat_flux.");
}

HeatMaterial bind_material(const Case& input, const MaterialEntry& entry, const Mesh& mesh,
                           std::span<const Batch> cells) {
  HeatMaterial material{bind_conductivity(entry, mesh), entry.source, entry.reaction};
  if (entry.reaction.is_constant()) check_not_negative(entry.reaction, mesh, {});
  if (entry.power) material.source = spread(*entry.power, mesh, cells, input.quadrature.value);
  if (input.analysis == Analysis::steady) return material;
  material.density = entry.density.value();
  material.specific_heat = entry.specific_heat.value();
  return material;
}

std::vector<Entity> faces_of(const BoundaryEntry& entry, const Mesh& mesh) {
  return members_of(named_groups(mesh, entry.groups, mesh.dimension - 1, mesh.dimension - 1));
}

void add_loads(const Case& input, const BoundaryEntry& entry, HeatModel& model) {
  if (!entry.heat_flux && !entry.power && !entry.convection && !entry.radiation) return;
  const Mesh& mesh = *model.mesh;
  FaceLoad load{faces_of(entry, mesh), entry.heat_flux.value_or(Expression()), Expression(), Expression()};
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

bool overlap(const Mesh& mesh, const std::vector<Entity>& some, const std::vector<Entity>& others) {
  std::vector<Entity> both;
  std::set_intersection(some.begin(), some.end(), others.begin(), others.end(), std::back_inserter(both));
  return mesh.communicator.any(!both.empty());
}

/// Once the loads and fixed temperatures are in.
void add_contact(const BoundaryEntry& entry, HeatModel& model) {
  const Mesh& mesh = *model.mesh;
  const int dimension = mesh.dimension - 1;
  Contact contact{faces_of(entry, mesh), *entry.resistance};
  const Place& place = contact.resistance.place();
  const std::vector<Batch> sides = batches_from_all_sides(mesh, dimension, contact.faces);
  if (mesh.communicator.any(std::any_of(sides.begin(), sides.end(), [](const Batch& one) { return one.sides != 2; })))
    throw input_error(place, "resistance is for faces between two cells, and some of these are not",
                      "On an outer face, use convection with a coefficient of 1 / resistance. Parts in contact must "
                      "share their faces: in Gmsh, join them with BooleanFragments or Coherence.");
  for (const Contact& other : model.contacts)
    if (overlap(mesh, contact.faces, other.faces))
      throw input_error(place, "some of these faces already have a resistance",
                        "Give each face one: that of layers in series is their sum.");
  bool has_more = false;
  for (const FaceLoad& load : model.loads) has_more = overlap(mesh, contact.faces, load.faces) || has_more;
  for (const FixedTemperature& fixed : model.fixed)
    has_more = overlap(mesh, contact.faces, members_with_dimension(fixed.groups, dimension)) || has_more;
  if (has_more)
    throw input_error(place, "these faces have a load or a temperature too, but a resistance gives them two sides",
                      "Keep one or the other. For heat that arises at a joint, give a source to the cells beside it.");
  model.contacts.push_back(std::move(contact));
}

VariableRanges ranges_of(const Case& input, const HeatModel& model) {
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

void check_symmetries(const Case& input, const HeatModel& model, const MaterialCells& cells) {
  const Mesh& mesh = *model.mesh;
  for (int index = 0; index < std::ssize(input.materials); ++index) {
    const MaterialEntry& entry = input.materials[index];
    if (all_constant(entry.conductivity) || !may_be_unsymmetric(entry, mesh)) continue;
    const auto check = [&](const Point& at) { check_symmetry(entry, mesh, {at, 0, model.typical_temperature}); };
    mesh.communicator.together([&] { for_each_point(cells[index], 2, check); });
  }
}

}  // namespace

HeatModel bind_heat_model(const Case& input, const Mesh& mesh) {
  HeatModel model;
  model.mesh = &mesh;
  model.material_of = assign_materials(input, mesh);
  const MaterialCells cells = cells_by_material(mesh, model.material_of, input.materials.size());
  for (int index = 0; index < std::ssize(input.materials); ++index)
    model.materials.push_back(bind_material(input, input.materials[index], mesh, cells[index]));
  for (const BoundaryEntry& entry : input.boundaries) {
    if (entry.temperature)
      for (FixedValue& fixed : bind_fixed_value(mesh, entry.groups, *entry.temperature, input.degree.value))
        model.fixed.push_back(std::move(fixed));
    add_loads(input, entry, model);
  }
  for (const BoundaryEntry& entry : input.boundaries)
    if (entry.resistance) add_contact(entry, model);
  require_periodic_values(model.fixed, mesh, input.time.end);
  model.points = CasePoints(input, mesh);

  if (model.is_nonlinear() && input.analysis == Analysis::modal)
    throw input_error(input.materials_place, "modes are those of a linear problem, and this one depends on T",
                      "Give each coefficient its value at the working temperature, and radiation as convection.");
  if (model.is_nonlinear() || input.analysis == Analysis::transient) model.ranges = ranges_of(input, model);
  if (input.analysis != Analysis::modal) settle_temperatures(input, model);
  check_symmetries(input, model, cells);
  if (input.analysis == Analysis::steady) check_anchored(model, input.quadrature.value, input.boundaries_place);
  return model;
}

}  // namespace lobatto
