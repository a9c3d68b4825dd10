#include "problem/heat/model.h"

#include <fmt/core.h>

#include "mesh/groups.h"
#include "problem/binding/totals.h"
#include "problem/heat/anchors.h"
#include "problem/heat/conductivity.h"
#include "problem/sampling/checked_value.h"
#include "problem/sampling/describe.h"
#include "problem/sampling/mapped_points.h"
#include "problem/sampling/named_groups.h"

namespace lobatto {
namespace {

void check_not_negative(const Expression& coefficient, const Mesh& mesh, const Point& at) {
  const double value = finite_value(coefficient, mesh, at);
  if (value >= 0) return;
  throw input_error(coefficient.place(),
                    fmt::format("{} is {:.9g}{}", coefficient.key(), value,
                                coefficient.is_constant() ? "" : " at " + describe_point(mesh, at)),
                    "Make it 0 or more: a negative one would add heat without limit as the temperature rises.");
}

Expression spread(const Expression& power, const Mesh& mesh, std::span<const Batch> batches, int count) {
  return spread_total(power, mesh, batches, count,
                      "For heat that varies from place to place, use a material's source or a boundary's heat_flux.");
}

HeatMaterial bind_material(const MaterialEntry& entry, const HeatModel& model, int index, int count) {
  const Mesh& mesh = *model.mesh;
  HeatMaterial material{bind_conductivity(entry, mesh), entry.source, entry.reaction};
  if (!all_constant(entry.conductivity) && may_be_unsymmetric(entry, mesh)) {
    mesh.communicator.together([&] {
      for_each_point(cells_with(model, index), 2, [&](const Point& at) { check_symmetry(entry, mesh, at); });
    });
  }
  if (entry.reaction.is_constant()) check_not_negative(entry.reaction, mesh, {});
  if (entry.power) material.source = spread(*entry.power, mesh, cells_with(model, index), count);
  return material;
}

void add_loads(const BoundaryEntry& entry, int count, HeatModel& model) {
  if (!entry.heat_flux && !entry.power && !entry.convection) return;
  const Mesh& mesh = *model.mesh;
  const int dimension = mesh.dimension - 1;
  FaceLoad load{members_of(named_groups(mesh, entry.groups, dimension, dimension)),
                entry.heat_flux.value_or(Expression()), Expression(), Expression()};
  if (entry.power) load.flux = spread(*entry.power, mesh, batches_of(mesh, dimension, load.faces), count);
  if (entry.convection) {
    load.coefficient = entry.convection->coefficient;
    load.ambient = entry.convection->ambient;
    if (load.coefficient.is_constant()) check_not_negative(load.coefficient, mesh, {});
  }
  model.loads.push_back(std::move(load));
}

}  // namespace

HeatModel bind_heat_model(const Case& input, const Mesh& mesh) {
  const int count = input.quadrature.value;
  HeatModel model;
  model.mesh = &mesh;
  model.material_of = assign_materials(input, mesh);
  for (int index = 0; index < std::ssize(input.materials); ++index)
    model.materials.push_back(bind_material(input.materials[index], model, index, count));
  for (const BoundaryEntry& entry : input.boundaries) {
    if (entry.temperature) model.fixed.push_back({boundary_groups(mesh, entry.groups), *entry.temperature});
    add_loads(entry, count, model);
  }
  check_anchored(model, count, input.boundaries_place);
  return model;
}

void check_coefficients(const HeatModel& model, int count) {
  const Mesh& mesh = *model.mesh;
  for (int index = 0; index < std::ssize(model.materials); ++index) {
    const HeatMaterial& material = model.materials[index];
    const auto check = [&](const Point& at) {
      check_conductivity(material.conductivity, mesh, at);
      finite_value(material.source, mesh, at);
      check_not_negative(material.reaction, mesh, at);
    };
    mesh.communicator.together([&] { for_each_point(cells_with(model, index), count, check); });
  }
  for (const FaceLoad& load : model.loads) {
    const auto check = [&](const Point& at) {
      finite_value(load.flux, mesh, at);
      check_not_negative(load.coefficient, mesh, at);
      finite_value(load.ambient, mesh, at);
    };
    mesh.communicator.together([&] { for_each_point(batches_of(mesh, mesh.dimension - 1, load.faces), count, check); });
  }
}

}  // namespace lobatto
