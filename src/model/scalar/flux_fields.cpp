#include "model/scalar/flux_fields.h"

#include <algorithm>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "mesh/geometry/vectors.h"
#include "model/scalar/tensor_coefficient.h"

namespace lobatto {
namespace {

/// `store(flux, gradient, out)` writes one point's components.
template <class Store>
Field from_flux(const ScalarModel& model, MaterialTensors tensors, const std::string& name, int components,
                Store store) {
  const auto compute = [&model, all = std::make_shared<const MaterialTensors>(std::move(tensors)), components, store](
                           const CellState& state, std::span<double> result) {
    const std::vector<Expression>& tensor = (*all)[model.material_of[state.block][state.cell]];
    const bool varies = !all_constant(tensor);
    SymmetricMatrix k{};
    for (std::size_t point = 0; point < state.gradients.size(); ++point) {
      if (varies || point == 0) k = tensor_at(tensor, {state.positions[point], state.time, state.values[point]});
      store(flux_of(k, state.gradients[point]), state.gradients[point], &result[point * components]);
    }
  };
  return {.name = name,
          .components = components,
          .reported_components = std::min(components, model.mesh->space_dimension),
          .needs_gradient = true,
          .compute = compute};
}

}  // namespace

Field scalar_field(const ScalarModel& model, const std::string& name) {
  // The solution jumps at a contact. With `needs_gradient`, a field is sampled from both sides of a face.
  return {.name = name, .needs_gradient = !model.contacts.empty()};
}

Field flux_field(const ScalarModel& model, MaterialTensors tensors, const std::string& name) {
  return from_flux(model, std::move(tensors), name, 3,
                   [](const Point& flux, const Point&, double* out) { std::copy(flux.begin(), flux.end(), out); });
}

Field dissipation_field(const ScalarModel& model, MaterialTensors tensors, const std::string& name, double factor) {
  return from_flux(model, std::move(tensors), name, 1, [factor](const Point& flux, const Point& gradient, double* out) {
    *out = -factor * dot(flux, gradient);
  });
}

}  // namespace lobatto
