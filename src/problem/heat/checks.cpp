#include "problem/heat/checks.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "problem/heat/conductivity.h"
#include "problem/heat/fields.h"
#include "problem/sampling/checked_value.h"
#include "problem/sampling/describe.h"
#include "problem/sampling/mapped_points.h"
#include "solvers/multigrid.h"

namespace lobatto {
namespace {

/// "t = 2 and T = 300", as far as the expressions use them.
std::string describe_variables(std::span<const Expression> expressions, const Condition& condition) {
  const auto uses = [&](kernels::Variable variable) {
    return std::any_of(expressions.begin(), expressions.end(), [&](auto& one) { return one.depends_on(variable); });
  };
  std::string text = uses(kernels::variable_time) ? fmt::format("t = {:.6g}", condition.time) : "";
  if (uses(kernels::variable_temperature))
    text += fmt::format("{}T = {:.6g}", text.empty() ? "" : " and ", condition.temperature);
  return text;
}

void check_range(const Expression& expression, const Mesh& mesh, const Condition& condition,
                 const std::function<bool(double)>& is_valid, std::string_view remedy) {
  const double value = finite_value(expression, mesh, condition);
  if (is_valid(value)) return;
  throw input_error(
      expression.place(),
      fmt::format("{} is {:.9g}{}", expression.key(), value, describe_condition({&expression, 1}, mesh, condition)),
      remedy);
}

void check_positive(const Expression& expression, const Mesh& mesh, const Condition& condition) {
  check_range(
      expression, mesh, condition, [](double value) { return value > 0; }, "Make it positive everywhere.");
}

void check_material(const HeatMaterial& material, const Mesh& mesh, const Condition& condition) {
  check_conductivity(material.conductivity, mesh, condition);
  finite_value(material.source, mesh, condition);
  check_not_negative(material.reaction, mesh, condition);
  if (material.density.is_zero()) return;
  check_positive(material.density, mesh, condition);
  check_positive(material.specific_heat, mesh, condition);
}

void check_load(const FaceLoad& load, const Mesh& mesh, const Condition& condition) {
  finite_value(load.flux, mesh, condition);
  check_not_negative(load.coefficient, mesh, condition);
  finite_value(load.ambient, mesh, condition);
  if (!load.radiation) return;
  check_range(
      load.radiation->emissivity, mesh, condition, [](double value) { return value >= 0 && value <= 1; },
      "Keep it between 0 and 1.");
  check_surroundings(*load.radiation, mesh, condition);
}

void for_each_condition(const Batch& batch, int count, const NodalValues& state,
                        const std::function<void(const Condition&)>& visit) {
  const Field temperature = temperature_field();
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

std::string describe_condition(std::span<const Expression> expressions, const Mesh& mesh, const Condition& condition) {
  if (all_constant(expressions)) return "";
  const std::string variables = describe_variables(expressions, condition);
  return fmt::format(" at {}{}{}", describe_point(mesh, condition.at), variables.empty() ? "" : ", with ", variables);
}

double finite_value(const Expression& expression, const Mesh& mesh, const Condition& condition) {
  const double value = condition.of(expression);
  if (std::isfinite(value)) return value;
  const std::string variables = describe_variables({&expression, 1}, condition);
  throw not_finite(expression, mesh, condition.at, variables.empty() ? "" : fmt::format("with {}, ", variables));
}

void check_not_negative(const Expression& coefficient, const Mesh& mesh, const Condition& condition) {
  check_range(
      coefficient, mesh, condition, [](double value) { return value >= 0; },
      "Make it 0 or more: a negative one would add heat without limit as the temperature rises.");
}

void check_surroundings(const RadiationLoad& radiation, const Mesh& mesh, const Condition& condition) {
  check_range(
      radiation.ambient, mesh, condition, [&](double value) { return value >= radiation.absolute_zero; },
      "That is below absolute zero. If temperatures are in Celsius, add `absolute_zero: -273.15`.");
}

void check_coefficients(const HeatModel& model, int count, const NodalValues& state) {
  const Mesh& mesh = *model.mesh;
  const auto check = [&](const std::vector<Batch>& batches, const std::function<void(const Condition&)>& visit) {
    mesh.communicator.together([&] {
      for (const Batch& batch : batches) for_each_condition(batch, count, state, visit);
    });
  };
  const MaterialCells cells = cells_by_material(mesh, model.material_of, model.materials.size());
  for (int index = 0; index < std::ssize(model.materials); ++index)
    check(cells[index], [&](const Condition& here) { check_material(model.materials[index], mesh, here); });
  for (const FaceLoad& load : model.loads)
    check(batches_of(mesh, mesh.dimension - 1, load.faces), [&](const Condition& at) { check_load(load, mesh, at); });
  for (const Contact& contact : model.contacts)
    check(batches_of(mesh, mesh.dimension - 1, contact.faces),
          [&](const Condition& here) { check_positive(contact.resistance, mesh, here); });
}

void check_all_coefficients(const Case& input, const HeatModel& model, const NodalValues& state) {
  if (state.space) fix_nodes(model.fixed, *state.space, state.time);
  check_coefficients(model, input.quadrature.value, state);
  for (const int degree : multigrid_degrees(input.degree.value))
    for (const int points : {degree + 1, degree + 2})
      if (points < input.quadrature.value) check_coefficients(model, points, state);
}

void explain_bad_numbers(const Case& input, const HeatModel& model, const NodalValues& state) {
  check_all_coefficients(input, model, state);
  throw beyond_double_precision(input.materials_place, "the coefficients, the loads");
}

}  // namespace lobatto
