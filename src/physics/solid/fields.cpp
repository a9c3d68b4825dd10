#include "physics/solid/fields.h"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "model/fields/solution_sampler.h"
#include "model/sampling/own_side.h"

namespace lobatto {
namespace {

LOBATTO_IN_LANES void squared_von_mises(std::span<const Lanes> stresses, std::span<Lanes> squares) {
  for (std::size_t point = 0; point < squares.size(); ++point) {
    const Lanes* s = &stresses[6 * point];
    const LanePoint normal{s[0] - s[1], s[1] - s[2], s[2] - s[0]}, shear{s[3], s[4], s[5]};
    squares[point] = 0.5 * lane_dot(normal, normal) + 3 * lane_dot(shear, shear);
  }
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

double tresca_of(const double* stress) {
  const Point principal = principal_values(stress);
  return principal[0] - principal[2];
}

void respond_cell_by_cell(const SolidModel& model, const SolidLaw& law, Quantity quantity, SolutionSampler& solution,
                          std::span<Lanes> result) {
  for (int lane = 0; lane < solution.cells().count; ++lane) {
    const CellState state = solution.state(lane);
    const std::size_t components = result.size() / state.positions.size();
    for (std::size_t point = 0; point < state.positions.size(); ++point) {
      const double radius = solution.map().positions()[3 * point].lane[lane];
      const Response response = law.respond(material_point(model, state, point, radius));
      const double* numbers = quantity == Quantity::energy   ? &response.energy
                              : quantity == Quantity::stress ? response.stress.data()
                                                             : response.strain.data();
      for (std::size_t k = 0; k < components; ++k)
        for (int to = lane; to < lane_count; ++to) result[point * components + k].lane[to] = numbers[k];
    }
  }
}

Field from_response(const SolidModel& model, const SolidLaw& law, const std::string& name, Quantity quantity) {
  const auto compute = [&model, law, quantity](SolutionSampler& solution, std::span<Lanes> result) {
    if (law.respond_in_lanes && (law.is_capped || solution.attached(internal_variables).empty()))
      return law.respond_in_lanes(quantity, solution, result);
    respond_cell_by_cell(model, law, quantity, solution, result);
  };
  const int components = quantity == Quantity::energy ? 1 : 6;
  return {.name = name,
          .components = components,
          .reported_components = std::min(components, 2 * model.dimension()),
          .needs_gradient = true,
          .compute = compute,
          .is_capped = law.is_capped && quantity == Quantity::stress};
}

void pad_vectors(std::span<const Lanes> values, int dimension, std::span<Lanes> result) {
  for (std::size_t point = 0; 3 * point < result.size(); ++point)
    for (int i = 0; i < 3; ++i) result[3 * point + i] = i < dimension ? values[point * dimension + i] : Lanes(0);
}

Field displacement_field(int dimension) {
  Field field{.name = "displacement", .components = 3, .reported_components = dimension};
  if (dimension == 3) return field;
  field.compute = [dimension](SolutionSampler& solution, std::span<Lanes> result) {
    pad_vectors(solution.values(), dimension, result);
  };
  return field;
}

void add_with_entries(const Field& tensor, std::vector<Field>& fields) {
  fields.push_back(tensor);
  constexpr std::array suffixes{"_xx", "_yy", "_zz", "_xy", "_yz", "_xz"};
  for (int k = 0; k < tensor.reported_components; ++k)
    fields.push_back(component_of(tensor, tensor.name + suffixes[k], k));
}

void add_attached_vector(const std::string& name, int dimension, std::vector<Field>& fields) {
  const auto compute = [name, dimension](SolutionSampler& solution, std::span<Lanes> result) {
    pad_vectors(solution.attached(name), dimension, result);
  };
  add_with_components({.name = name, .components = 3, .reported_components = dimension, .compute = compute}, fields);
}

}  // namespace

DisplacementGradient displacement_gradient(const SolidModel& model, const CellState& state, std::size_t point,
                                           double radius) {
  const std::size_t dimension = state.gradients.size() / state.positions.size();
  DisplacementGradient gradient{};
  std::copy_n(&state.gradients[point * dimension], dimension, gradient.begin());
  if (model.is_axisymmetric()) gradient[2][2] = model.hoop_strain(radius, state.values[2 * point], gradient[0][0]);
  return gradient;
}

MaterialPoint material_point(const SolidModel& model, const CellState& state, std::size_t point, double radius) {
  const std::size_t width = state.internal.size() / state.positions.size();
  return {model.material_of[state.block][state.cell], state.positions[point],
          displacement_gradient(model, state, point, radius), model.level_at(state.time),
          state.internal.subspan(point * width, width)};
}

std::shared_ptr<const MaterialFormulas> solid_formulas(const SolidCase& input, const SolidModel& model) {
  std::vector<std::vector<Expression>> coefficients;
  for (const SolidMaterialEntry& entry : input.materials)
    coefficients.push_back({entry.young, entry.poisson, entry.c10, entry.c01, entry.c20, entry.c30, entry.bulk,
                            entry.expansion, entry.temperature, entry.reference_temperature});
  for (std::size_t i = 0; i < coefficients.size(); ++i) {
    if (!model.materials[i].orthotropy.empty()) coefficients[i] = model.materials[i].orthotropy;
    if (const std::optional<PlasticityEntry>& keys = model.materials[i].plasticity)
      coefficients[i].insert(coefficients[i].end(), {keys->yield, keys->hardening, keys->kinematic_hardening});
  }
  return std::make_shared<const MaterialFormulas>(model.material_of, coefficients, input.quadrature.value);
}

std::vector<Field> solid_fields(const SolidModel& model, const SolidLaw& law,
                                const std::shared_ptr<const MaterialFormulas>& formulas) {
  const auto tensor_field = [&](const std::string& name, Quantity quantity) {
    Field field = from_response(model, law, name, quantity);
    field.formulas = formulas;
    return field;
  };
  const Field stress = tensor_field("stress", Quantity::stress);
  std::vector<Field> fields;
  add_with_components(displacement_field(model.dimension()), fields);
  add_with_entries(stress, fields);
  add_with_entries(tensor_field("strain", Quantity::strain), fields);
  fields.push_back(measure_of(stress, "von_mises", {Measure::Kind::norm, von_mises_of, squared_von_mises}));
  fields.push_back(measure_of(stress, "tresca", {Measure::Kind::convex, tresca_of}));
  constexpr std::array kinds{Measure::Kind::convex, Measure::Kind::other, Measure::Kind::concave};
  for (int i = 0; i < 3; ++i)
    fields.push_back(measure_of(stress, "principal_" + std::to_string(i + 1),
                                {kinds[i], [i](const double* s) { return principal_values(s)[i]; }}));
  return fields;
}

void add_motion_fields(const SolidModel& model, std::vector<Field>& fields) {
  add_attached_vector("velocity", model.dimension(), fields);
  add_attached_vector("acceleration", model.dimension(), fields);
  const auto compute = [&model](SolutionSampler& solution, std::span<Lanes> result) {
    for (int lane = 0; lane < lane_count; ++lane) {
      const int material = model.material_of[solution.block()][solution.cells()[lane]];
      solution.evaluate(model.materials[material].density, lane, result);
    }
    const Lanes* speed = solution.attached("velocity").data();
    for (Lanes& energy : result) {
      Lanes square(0);
      for (int axis = 0; axis < model.dimension(); ++axis, ++speed) square += *speed * *speed;
      energy = 0.5 * energy * square;
    }
  };
  fields.push_back({.name = "kinetic_energy", .needs_gradient = true, .compute = compute});
}

Field strain_energy_field(const SolidModel& model, const SolidLaw& law) {
  return from_response(model, law, "energy_density", Quantity::energy);
}

}  // namespace lobatto
