#include "model/scalar/flux_fields.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "kernels/laws/dissipation.h"
#include "model/fields/solution_sampler.h"
#include "model/forms/patch.h"
#include "model/scalar/tensor_coefficient.h"

namespace lobatto {
namespace {

/// xx, xy, xz, yy, yz, zz.
using LaneMatrix = std::array<Lanes, 6>;

/// The tensors of the cells in the lanes.
class LaneTensors {
 public:
  LaneTensors(const ScalarModel& model, const MaterialTensors& tensors, SolutionSampler& solution)
      : solution_(&solution) {
    for (int lane = 0; lane < lane_count; ++lane) {
      tensors_[lane] = tensors[model.material_of[solution.block()][solution.cells()[lane]]];
      varies_ = varies_ || !all_constant(tensors_[lane]);
    }
  }

  bool varies() const { return varies_; }

  [[gnu::noinline]] void evaluate(std::size_t point, LaneMatrix& k) const {
    SymmetricMatrix one{};
    for (int lane = 0; lane < lane_count; ++lane) {
      if (varies_ && lane < solution_->cells().count)
        one = tensor_at(tensors_[lane],
                        {solution_->positions(lane)[point], solution_->time(), solution_->values()[point].lane[lane]});
      else if (lane == 0 || tensors_[lane].data() != tensors_[lane - 1].data())
        one = tensor_at(tensors_[lane], {});
      for (std::size_t i = 0; i < one.size(); ++i) k[i].lane[lane] = one[i];
    }
  }

 private:
  SolutionSampler* solution_;
  std::array<std::span<const Expression>, lane_count> tensors_;
  bool varies_ = false;
};

/// Fills in the flux -K g; or, with a `factor`, that times K g . g.
LOBATTO_IN_LANES void find_fluxes(const LaneTensors& tensors, std::span<const LanePoint> gradients,
                                  std::optional<double> factor, std::span<Lanes> result) {
  LaneMatrix k;
  for (std::size_t point = 0; point < gradients.size(); ++point) {
    if (tensors.varies() || point == 0) tensors.evaluate(point, k);
    const LanePoint& g = gradients[point];
    const LanePoint flux{-lane_dot({k[0], k[1], k[2]}, g), -lane_dot({k[1], k[3], k[4]}, g),
                         -lane_dot({k[2], k[4], k[5]}, g)};
    if (factor)
      result[point] = -*factor * lane_dot(flux, g);
    else
      for (int i = 0; i < 3; ++i) result[3 * point + i] = flux[i];
  }
}

/// From the fluxes -K g in the first half of `result`.
LOBATTO_IN_LANES void pair_with_gradients(std::span<const LanePoint> gradients, std::span<Lanes> result) {
  for (std::size_t point = gradients.size(); point-- > 0;)
    for (int i = 0; i < 3; ++i) {
      result[6 * point + i] = -result[3 * point + i];
      result[6 * point + 3 + i] = gradients[point][i];
    }
}

Field from_flux(const ScalarModel& model, MaterialTensors tensors, const std::string& name,
                std::optional<double> factor) {
  const auto compute = [&model, all = std::make_shared<const MaterialTensors>(std::move(tensors)), factor](
                           SolutionSampler& solution, std::span<Lanes> result) {
    find_fluxes(LaneTensors(model, *all, solution), solution.gradients(), factor, result);
  };
  const int components = factor ? 1 : 3;
  return {.name = name,
          .components = components,
          .reported_components = std::min(components, model.mesh->space_dimension),
          .needs_gradient = true,
          .compute = compute};
}

/// The law of kernels/laws/dissipation.h knows neither the time nor the solution's value.
bool uses_own_state(const std::vector<Expression>& tensor) {
  return std::ranges::any_of(tensor, [](const Expression& entry) {
    return entry.depends_on(kernels::variable_time) || entry.depends_on(kernels::variable_temperature);
  });
}

}  // namespace

Field scalar_field(const ScalarModel& model, const std::string& name) {
  // The solution jumps at a contact. With `needs_gradient`, a field is sampled from both sides of a face.
  return {.name = name, .needs_gradient = !model.contacts.empty()};
}

Field flux_field(const ScalarModel& model, MaterialTensors tensors, const std::string& name) {
  return from_flux(model, std::move(tensors), name, std::nullopt);
}

Field flux_with_gradient(const ScalarModel& model, MaterialTensors tensors, const std::string& name) {
  Field field = flux_field(model, std::move(tensors), name);
  field.components = 6;
  field.compute = [fluxes = std::move(field.compute)](SolutionSampler& solution, std::span<Lanes> result) {
    fluxes(solution, result);
    pair_with_gradients(solution.gradients(), result);
  };
  return field;
}

Field dissipation_field(const ScalarModel& model, MaterialTensors tensors, const std::string& name, double factor) {
  Field field = from_flux(model, tensors, name, factor);
  if (std::ranges::any_of(tensors, uses_own_state)) return field;
  field.term = [&model, tensors = std::move(tensors), name, factor](Backend& backend, const CellSet& cells,
                                                                    const Rule& rule, const Binding& solution) {
    const Patch patch(backend, cells, std::make_shared<DeviceExpressions>(backend.device(), tensors, 6),
                      &model.material_of[cells.block]);
    SubOperator part = with_dimension<1>(patch.dimension(), [&](auto dim) {
      return patch.evaluating<kernels::Dissipation<decltype(dim)::value>>(
          fmt::format("{} on {}", name, name_of(cells.shape)), rule, factor);
    });
    part.inputs.push_back(solution);
    return part;
  };
  return field;
}

}  // namespace lobatto
