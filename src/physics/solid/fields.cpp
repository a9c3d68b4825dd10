#include "physics/solid/fields.h"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "kernels/laws/solid_coefficients.h"
#include "model/sampling/own_side.h"

namespace lobatto {
namespace {

Response hookean_response(const SolidMaterial& material, bool plane_stress, const Point& at,
                          const DisplacementGradient& g) {
  const double poisson = material.poisson(at);
  const kernels::ElasticModuli moduli = kernels::elastic_moduli(material.young(at), poisson, plane_stress);
  const double thermal = material.expansion.is_zero() ? 0 : material.thermal_strain(at);
  Response response;
  SymmetricTensor& strain = response.strain;
  strain = {g[0][0], g[1][1], g[2][2], (g[0][1] + g[1][0]) / 2, (g[1][2] + g[2][1]) / 2, (g[0][2] + g[2][0]) / 2};
  const double mean = moduli.lambda * (strain[0] + strain[1] + strain[2]) - moduli.thermal * thermal;
  for (int k = 0; k < 6; ++k) response.stress[k] = 2 * moduli.mu * strain[k] + (k < 3 ? mean : 0);
  if (plane_stress) {
    response.stress[2] = 0;
    strain[2] = thermal - poisson / (1 - poisson) * (strain[0] + strain[1] - 2 * thermal);
  }
  for (int k = 0; k < 6; ++k) response.energy += response.stress[k] * (k < 3 ? (strain[k] - thermal) / 2 : strain[k]);
  return response;
}

double von_mises_of(const double* s) {
  const Point normal{s[0] - s[1], s[1] - s[2], s[2] - s[0]};
  const Point shear{s[3], s[4], s[5]};
  const double square = dot(normal, normal) / 2 + 3 * dot(shear, shear);
  if (std::isnormal(square) || std::isnan(square)) return std::sqrt(square);
  return std::hypot(std::hypot(normal[0], normal[1], normal[2]) / std::sqrt(2.0),
                    std::sqrt(3.0) * std::hypot(s[3], s[4], s[5]));
}

/// The eigenvalues, descending. Jacobi rotations keep every digit where two are equal, which the closed form does not.
Point principal_values(const double* tensor) {
  SymmetricTensor s{};
  std::copy_n(tensor, s.size(), s.begin());
  for (int turn = 0; turn < 18; ++turn) {
    // Entry 3 + p couples p and q; the other two couple the third axis to q and to p.
    const int p = turn % 3;
    const int q = (p + 1) % 3;
    double& coupling = s[3 + p];
    if (std::abs(coupling) <= 1e-18 * (std::abs(s[p]) + std::abs(s[q]))) continue;
    const double ratio = (s[q] - s[p]) / (2 * coupling);
    const double tangent = std::copysign(1, ratio) / (std::abs(ratio) + std::hypot(ratio, 1));
    const double cosine = 1 / std::sqrt(1 + tangent * tangent);
    s[p] -= tangent * coupling;
    s[q] += tangent * coupling;
    coupling = 0;
    double& with_q = s[3 + q];
    double& with_p = s[3 + (p + 2) % 3];
    const double before = std::exchange(with_p, cosine * (with_p - tangent * with_q));
    with_q = cosine * (with_q + tangent * before);
  }
  Point values{s[0], s[1], s[2]};
  if (std::isnan(s[0] + s[1] + s[2])) return values;
  std::sort(values.begin(), values.end(), std::greater<>());
  return values;
}

/// `store(response, out)` writes one point's components.
template <class Store>
Field from_response(const SolidModel& model, const SolidLaw& law, const std::string& name, int components,
                    Store store) {
  const auto compute = [&model, law, components, store](const CellState& state, std::span<double> result) {
    const int material = model.material_of[state.block][state.cell];
    for (std::size_t point = 0; point < state.positions.size(); ++point)
      store(law.respond(material, state.positions[point], displacement_gradient(state, point),
                        law.load_factor_at(state.time)),
            &result[point * components]);
  };
  return {.name = name,
          .components = components,
          .reported_components = std::min(components, 2 * model.dimension()),
          .needs_gradient = true,
          .compute = compute};
}

Field displacement_field(int dimension) {
  const auto compute = [dimension](const CellState& state, std::span<double> result) {
    for (std::size_t point = 0; 3 * point < result.size(); ++point)
      for (int i = 0; i < 3; ++i) result[3 * point + i] = i < dimension ? state.values[point * dimension + i] : 0;
  };
  return {.name = "displacement", .components = 3, .reported_components = dimension, .compute = compute};
}

void add_with_entries(const Field& tensor, std::vector<Field>& fields) {
  fields.push_back(tensor);
  constexpr std::array suffixes{"_xx", "_yy", "_zz", "_xy", "_yz", "_xz"};
  for (int k = 0; k < tensor.reported_components; ++k)
    fields.push_back(
        measure_of(tensor, tensor.name + suffixes[k], Measure::Kind::component, [k](const double* t) { return t[k]; }));
}

}  // namespace

DisplacementGradient displacement_gradient(const CellState& state, std::size_t point) {
  const std::size_t dimension = state.gradients.size() / state.positions.size();
  DisplacementGradient gradient{};
  std::copy_n(&state.gradients[point * dimension], dimension, gradient.begin());
  return gradient;
}

SolidLaw hookes_law(const SolidModel& model) {
  return {[&model](int material, const Point& at, const DisplacementGradient& gradient, double /*load_factor*/) {
    return hookean_response(model.materials[material], model.plane_stress, at, gradient);
  }};
}

std::shared_ptr<const MaterialFormulas> solid_formulas(const SolidCase& input, const SolidModel& model) {
  std::vector<std::vector<Expression>> coefficients;
  for (const SolidMaterialEntry& entry : input.materials)
    coefficients.push_back({entry.young, entry.poisson, entry.c10, entry.c01, entry.bulk, entry.expansion,
                            entry.temperature, entry.reference_temperature});
  return std::make_shared<const MaterialFormulas>(model.material_of, coefficients, input.quadrature.value);
}

std::vector<Field> solid_fields(const SolidModel& model, const SolidLaw& law,
                                const std::shared_ptr<const MaterialFormulas>& formulas) {
  const auto tensor_field = [&](const std::string& name, SymmetricTensor Response::*tensor) {
    Field field = from_response(model, law, name, 6, [tensor](const Response& response, double* out) {
      std::copy_n((response.*tensor).begin(), 6, out);
    });
    field.formulas = formulas;
    return field;
  };
  const Field stress = tensor_field("stress", &Response::stress);
  std::vector<Field> fields;
  add_with_components(displacement_field(model.dimension()), fields);
  add_with_entries(stress, fields);
  add_with_entries(tensor_field("strain", &Response::strain), fields);
  fields.push_back(measure_of(stress, "von_mises", Measure::Kind::norm, von_mises_of));
  constexpr std::array kinds{Measure::Kind::convex, Measure::Kind::other, Measure::Kind::concave};
  for (int i = 0; i < 3; ++i)
    fields.push_back(measure_of(stress, "principal_" + std::to_string(i + 1), kinds[i],
                                [i](const double* s) { return principal_values(s)[i]; }));
  return fields;
}

Field strain_energy_field(const SolidModel& model, const SolidLaw& law) {
  return from_response(model, law, "energy_density", 1,
                       [](const Response& response, double* out) { *out = response.energy; });
}

}  // namespace lobatto
