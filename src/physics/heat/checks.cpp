#include "physics/heat/checks.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "model/binding/bad_numbers.h"
#include "model/sampling/checked_value.h"
#include "model/sampling/mapped_points.h"
#include "model/scalar/tensor_coefficient.h"
#include "model/scalar/tie_resistances.h"

namespace lobatto {
namespace {

void check_material(const HeatMaterial& material, const Mesh& mesh, const EvaluationPoint& where) {
  check_tensor(material.conductivity, mesh, where);
  finite_value(material.source, mesh, where);
  check_not_negative(material.reaction, mesh, where);
  for (const Expression& component : material.velocity) finite_value(component, mesh, where);
  if (material.density.is_zero()) return;
  check_positive(material.density, mesh, where);
  check_positive(material.specific_heat, mesh, where);
}

void check_load(const FaceLoad& load, const Mesh& mesh, const EvaluationPoint& where) {
  finite_value(load.flux, mesh, where);
  check_not_negative(load.coefficient, mesh, where);
  finite_value(load.ambient, mesh, where);
  if (!load.radiation) return;
  check_range(
      load.radiation->emissivity, mesh, where, [](double value) { return value >= 0 && value <= 1; },
      "Keep it between 0 and 1.");
  check_surroundings(*load.radiation, mesh, where);
}

void for_each_evaluation_point(const Batch& batch, int count, const NodalValues& state,
                               const std::function<void(const EvaluationPoint&)>& visit) {
  const Field temperature{.name = "temperature"};
  MappedRule rule(batch, count);
  std::optional<FieldSampler> sampler;
  if (state.space) sampler.emplace(temperature, state, batch.block, batch.in_cell(rule.points()));
  for (const int cell : batch.cells) {
    const std::span<const Point> positions = rule.positions(cell);
    const std::span<const double> temperatures = sampler ? (*sampler)(cell) : std::span<const double>();
    for (std::size_t point = 0; point < positions.size(); ++point)
      visit({positions[point], state.time, sampler ? temperatures[point] : 0});
  }
}

}  // namespace

void check_not_negative(const Expression& coefficient, const Mesh& mesh, const EvaluationPoint& where) {
  check_range(
      coefficient, mesh, where, [](double value) { return value >= 0; },
      "Make it 0 or more: a negative one would add heat without limit as the temperature rises.");
}

void check_surroundings(const RadiationLoad& radiation, const Mesh& mesh, const EvaluationPoint& where) {
  check_range(
      radiation.ambient, mesh, where, [&](double value) { return value >= radiation.absolute_zero; },
      "That is below absolute zero. If temperatures are in Celsius, add `absolute_zero: -273.15`.");
}

void check_coefficients(const HeatModel& model, int count, const NodalValues& state) {
  const Mesh& mesh = *model.mesh;
  const auto check = [&](const std::vector<Batch>& batches, const std::function<void(const EvaluationPoint&)>& visit) {
    mesh.communicator.together([&] {
      for (const Batch& batch : batches) for_each_evaluation_point(batch, count, state, visit);
    });
  };
  const MaterialCells cells = cells_by_material(mesh, model.material_of, model.materials.size());
  for (int index = 0; index < std::ssize(model.materials); ++index)
    check(cells[index], [&](const EvaluationPoint& here) { check_material(model.materials[index], mesh, here); });
  for (const FaceLoad& load : model.loads)
    check(batches_of(mesh, mesh.dimension - 1, load.faces),
          [&](const EvaluationPoint& at) { check_load(load, mesh, at); });
  for (const Contact& contact : model.contacts)
    check(batches_of(mesh, mesh.dimension - 1, contact.faces),
          [&](const EvaluationPoint& here) { check_positive(contact.resistance, mesh, here); });
  check_tie_resistances(model, count);
}

void check_all_coefficients(const HeatCase& input, const HeatModel& model, const NodalValues& state) {
  if (state.space) fix_nodes(model.fixed, *state.space, state.time);
  for_each_point_count(input, [&](int points) { check_coefficients(model, points, state); });
}

void throw_bad_heat_coefficient(const HeatCase& input, const HeatModel& model, const NodalValues& state) {
  check_all_coefficients(input, model, state);
  throw beyond_double_precision(input.materials_place, "the coefficients, the loads");
}

}  // namespace lobatto
