#include "physics/solid/hyper/materials.h"

#include <fmt/core.h>

#include <algorithm>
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
  if (entry.model == StrainEnergy::mooney_rivlin && known(entry.c10, entry.c01)) {
    const double sum = value(entry.c10) + value(entry.c01);
    if (sum <= 0)
      throw input_error(entry.c10.place(), fmt::format("c10 + c01 is {:.9g}{}", sum, where()),
                        "Make it positive: it is half the shear modulus.");
  }
  if (known(entry.expansion, entry.temperature, entry.reference_temperature)) {
    const double strain = value(entry.expansion) * (value(entry.temperature) - value(entry.reference_temperature));
    if (strain <= -1)
      throw input_error(
          entry.expansion.place(),
          fmt::format("the thermal strain is {:.9g}{}, which shrinks the material to nothing", strain, where()),
          "Check the units of expansion and of the temperatures.");
  }
}

kernels::Rubber material_at(const HyperelasticExpressions& row, const Point& at, double time) {
  const double first = row[kernels::rubber_first](at, time);
  const double second = row[kernels::rubber_second](at, time);
  if (row.size() > kernels::rubber_bulk) return {true, first, second, row[kernels::rubber_bulk](at, time)};
  return kernels::Rubber::neo_hookean(first, second);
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
    HyperelasticExpressions& row =
        rows.emplace_back(HyperelasticExpressions{entry.expansion, entry.temperature, entry.reference_temperature});
    if (entry.model == StrainEnergy::neo_hookean) {
      row.insert(row.end(), {entry.young, entry.poisson});
    } else {
      row.insert(row.end(), {entry.c10, entry.c01, entry.bulk});
      // Stands in as the modulus that must be positive, and that sets the operator's scale.
      entry.young = entry.bulk;
    }
  }
  return {bind_solid_model(linear, mesh), std::move(rows)};
}

SolidLaw hyperelastic_law(const HyperelasticModel& model) {
  const auto respond = [&model](const MaterialPoint& point) {
    const auto& [material, at, gradient, level, internal] = point;
    const kernels::Rubber rubber = material_at(model.materials[material], at, level.time);
    const double thermal = level.factor * model.solid.materials[material].thermal_strain(at, level.time);
    auto h = Matrix3<double>::of([&](int i, int j) { return point.gradient[i][j]; });
    const kernels::ThermalSplit split(rubber, h, thermal, model.solid.plane_stress);
    const kernels::StrainedRubber strained(rubber, split.elastic);
    Matrix3<double> stress = 1 / strained.j() * strained.kirchhoff();
    if (model.solid.plane_stress) {
      h[2][2] = split.stretch * split.elastic[2][2] + thermal;
      stress[2][2] = 0;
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
