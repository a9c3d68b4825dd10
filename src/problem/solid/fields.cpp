#include "problem/solid/fields.h"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "kernels/laws/solid_coefficients.h"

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

double von_mises_of(const SymmetricTensor& s) {
  const double normal = std::hypot(s[0] - s[1], s[1] - s[2], s[2] - s[0]);
  return std::hypot(normal / std::sqrt(2.0), std::sqrt(3.0) * std::hypot(s[3], s[4], s[5]));
}

/// Descending. Jacobi's rotations keep every digit where two are equal, as the closed form does not.
Point principal_values(SymmetricTensor s) {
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
Field from_response(const SolidModel& model, const SolidLaw& law, std::string name, int components, Store store) {
  const auto compute = [&model, respond = law.respond, components, store](const CellState& state,
                                                                          std::span<double> result) {
    const int material = model.material_of[state.block][state.cell];
    for (std::size_t point = 0; point < state.positions.size(); ++point)
      store(respond(material, state.positions[point], displacement_gradient(state, point)),
            &result[point * components]);
  };
  return {std::move(name), components, std::min(components, 2 * model.dimension()), true, compute};
}

template <class Store>
Field from_displacement(int dimension, std::string name, int components, Store store) {
  const auto compute = [dimension, components, store](const CellState& state, std::span<double> result) {
    for (std::size_t point = 0; point < result.size() / components; ++point) {
      Point u{};
      std::copy_n(&state.values[point * dimension], dimension, u.begin());
      store(u, &result[point * components]);
    }
  };
  return {std::move(name), components, std::min(components, dimension), false, compute};
}

void add_tensor_fields(const SolidModel& model, const SolidLaw& law, const std::string& name,
                       SymmetricTensor Response::*tensor, std::vector<Field>& fields) {
  fields.push_back(from_response(model, law, name, 6, [tensor](const Response& response, double* out) {
    std::copy_n((response.*tensor).begin(), 6, out);
  }));
  constexpr std::array suffixes{"_xx", "_yy", "_zz", "_xy", "_yz", "_xz"};
  for (int k = 0; k < 2 * model.dimension(); ++k)
    fields.push_back(
        from_response(model, law, name + suffixes[k], 1,
                      [tensor, k](const Response& response, double* out) { *out = (response.*tensor)[k]; }));
}

}  // namespace

DisplacementGradient displacement_gradient(const CellState& state, std::size_t point) {
  const std::size_t dimension = state.gradients.size() / state.positions.size();
  DisplacementGradient gradient{};
  std::copy_n(&state.gradients[point * dimension], dimension, gradient.begin());
  return gradient;
}

SolidLaw hookes_law(const SolidModel& model) {
  return {[&model](int material, const Point& at, const DisplacementGradient& gradient) {
    return hookean_response(model.materials[material], model.plane_stress, at, gradient);
  }};
}

std::vector<Field> solid_fields(const SolidModel& model, const SolidLaw& law) {
  const int n = model.dimension();
  std::vector<Field> fields{
      from_displacement(n, "displacement", 3, [](const Point& u, double* out) { std::copy_n(u.begin(), 3, out); })};
  for (int i = 0; i < n; ++i)
    fields.push_back(from_displacement(n, std::string("displacement_") + "xyz"[i], 1,
                                       [i](const Point& u, double* out) { *out = u[i]; }));
  fields.push_back(from_displacement(n, "displacement_magnitude", 1,
                                     [](const Point& u, double* out) { *out = std::hypot(u[0], u[1], u[2]); }));
  add_tensor_fields(model, law, "stress", &Response::stress, fields);
  add_tensor_fields(model, law, "strain", &Response::strain, fields);
  fields.push_back(from_response(model, law, "von_mises", 1,
                                 [](const Response& response, double* out) { *out = von_mises_of(response.stress); }));
  for (int i = 0; i < 3; ++i)
    fields.push_back(
        from_response(model, law, "principal_" + std::to_string(i + 1), 1,
                      [i](const Response& response, double* out) { *out = principal_values(response.stress)[i]; }));
  return fields;
}

Field strain_energy_field(const SolidModel& model, const SolidLaw& law) {
  return from_response(model, law, "energy_density", 1,
                       [](const Response& response, double* out) { *out = response.energy; });
}

}  // namespace lobatto
