#include "physics/solid/hyper/materials.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "kernels/laws/hyperelastic.h"
#include "model/binding/bad_numbers.h"
#include "model/sampling/checked_value.h"
#include "model/sampling/describe.h"
#include "model/sampling/mapped_points.h"

namespace lobatto {
namespace {

using kernels::Matrix3;

/// The checks that the solid model does not make. A null `at` checks the constants alone.
void check_hyperelastic_material(const SolidMaterialEntry& entry, const Mesh& mesh, const Point* at) {
  const auto known = [&](const auto&... values) { return at || (values.is_constant() && ...); };
  const auto value = [&](const Expression& expression) { return finite_value(expression, mesh, at ? *at : Point{}); };
  const auto where = [&] { return at ? " at " + describe_point(mesh, *at) : ""; };
  if (entry.has_bulk_modulus() && known(entry.c10, entry.c01)) {
    const double sum = value(entry.c10) + value(entry.c01);
    if (sum <= 0)
      throw input_error(
          entry.c10.place(),
          fmt::format("{} is {:.9g}{}", entry.model == StrainEnergy::yeoh ? "c10" : "c10 + c01", sum, where()),
          "Make it positive: it is half the shear modulus.");
  }
  if (at && entry.model == StrainEnergy::yeoh)
    for (const Expression* constant : {&entry.c20, &entry.c30}) value(*constant);
  if (at && !entry.bulk.is_zero() && value(entry.bulk) <= 0)
    throw input_error(entry.bulk.place(), fmt::format("bulk is {:.9g}{}", value(entry.bulk), where()),
                      "Make it positive everywhere in its material.");
  if (entry.model == StrainEnergy::saint_venant && known(entry.poisson) && value(entry.poisson) == 0.5)
    throw input_error(entry.poisson.place(), "a saint-venant material cannot be incompressible",
                      "It would keep the trace of its strain at 0, and not its volume. Use `model: neo-hookean`.");
  if (known(entry.expansion, entry.temperature, entry.reference_temperature)) {
    const double strain = value(entry.expansion) * (value(entry.temperature) - value(entry.reference_temperature));
    if (strain <= -1)
      throw input_error(
          entry.expansion.place(),
          fmt::format("the thermal strain is {:.9g}{}, which shrinks the material to nothing", strain, where()),
          "Check the units of expansion and of the temperatures.");
  }
}

HyperelasticExpressions row_of_entry(const SolidMaterialEntry& entry) {
  using kernels::RubberModel;
  constexpr std::array models{RubberModel::neo_hookean, RubberModel::mooney_rivlin, RubberModel::yeoh,
                              RubberModel::saint_venant};
  std::vector constants{entry.young, entry.poisson};
  if (entry.has_bulk_modulus())
    constants = {entry.c10, entry.model == StrainEnergy::yeoh ? entry.c20 : entry.c01, entry.c30};
  if (!entry.bulk.is_zero()) constants.push_back(entry.bulk);
  HyperelasticExpressions row = hyperelastic_row(models.at(static_cast<std::size_t>(entry.model)), constants);
  row[kernels::rubber_expansion] = entry.expansion;
  row[kernels::rubber_hot] = entry.temperature;
  row[kernels::rubber_cold] = entry.reference_temperature;
  return row;
}

SymmetricTensor packed(const Matrix3<double>& m) { return {m[0][0], m[1][1], m[2][2], m[0][1], m[1][2], m[0][2]}; }

}  // namespace

HyperelasticModel bind_hyperelastic_model(const SolidCase& input, const Mesh& mesh) {
  SolidCase linear = input;
  std::vector<HyperelasticExpressions> rows;
  // Flutter depends on how the mass is distributed. Unless every material has a density, it is taken as uniform.
  const auto has_density = [](const SolidMaterialEntry& entry) { return entry.density.has_value(); };
  const bool has_densities = std::all_of(input.materials.begin(), input.materials.end(), has_density);
  for (PointsEntry& entry : linear.points)
    if (!has_densities && entry.mass) entry.mass = Expression(0);
  for (SolidMaterialEntry& entry : linear.materials) {
    if (!has_densities) entry.density = Expression(1);
    check_hyperelastic_material(entry, mesh, nullptr);
    rows.push_back(row_of_entry(entry));
    // That of an incompressible material. It sets the operator's scale.
    if (entry.has_bulk_modulus()) entry.young = entry.c10.plus(entry.c01).times(6);
  }
  return {bind_solid_model(linear, mesh), std::move(rows)};
}

SolidLaw hyperelastic_law(const HyperelasticModel& model) {
  const auto respond = [&model](const MaterialPoint& point) {
    const auto& [material, at, gradient, level, internal] = point;
    const kernels::Rubber rubber =
        rubber_at(model.materials[material], at, level.time, model.solid.plane_stress, point.pressure());
    const double thermal = level.factor * model.solid.materials[material].thermal_strain(at, level.time);
    auto h = Matrix3<double>::of([&](int i, int j) { return point.gradient[i][j]; });
    const kernels::ThermalSplit split(rubber, h, thermal, model.solid.plane_stress);
    const kernels::StrainedRubber strained(rubber, split.elastic);
    Matrix3<double> stress = 1 / strained.j() * strained.kirchhoff();
    if (model.solid.plane_stress) {
      h[2][2] = split.stretch * split.elastic[2][2] + thermal;
      stress = kernels::without_stress_along_z(stress);
    }
    return Response{packed(stress), packed(0.5 * (h + h.transposed() + h.transposed() * h)),
                    split.volume() * strained.energy()};
  };
  return {.respond = respond, .is_finite = true};
}

void check_strain_energies(const SolidCase& input, const HyperelasticModel& model, int count) {
  const Mesh& mesh = *model.solid.mesh;
  const MaterialCells cells = cells_by_material(mesh, model.solid.material_of, input.materials.size());
  for (int index = 0; index < std::ssize(input.materials); ++index)
    mesh.communicator.together([&] {
      for_each_point(cells[index], count,
                     [&](const Point& at) { check_hyperelastic_material(input.materials[index], mesh, &at); });
    });
}

void throw_bad_hyperelastic_coefficient(const SolidCase& input, const HyperelasticModel& model) {
  throw_bad_coefficient(input, "the moduli, the loads", [&](int points) {
    check_strain_energies(input, model, points);
    check_coefficients(model.solid, points);
  });
}

}  // namespace lobatto
