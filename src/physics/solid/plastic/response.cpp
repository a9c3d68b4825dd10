#include "physics/solid/plastic/response.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "kernels/laws/return_mapping.h"
#include "model/fields/solution_sampler.h"
#include "physics/solid/plastic/fitted_state.h"
#include "physics/solid/plastic/material.h"

namespace lobatto {
namespace {

SymmetricTensor deviator_of(const double* tensor) {
  const double mean = kernels::trace_of(tensor) / 3;
  return {tensor[0] - mean, tensor[1] - mean, tensor[2] - mean, tensor[3], tensor[4], tensor[5]};
}

bool is_fitted(std::span<const double> internal) { return !internal.empty() && internal[fitted_presence] > 0.5; }

/// Corrects the elastic response at a point of a material that may yield.
class YieldedPoint {
 public:
  YieldedPoint(const SolidModel& model, int material, const Point& at, const LoadLevel& level,
               std::span<const double> internal)
      : material_(&model.materials[material]),
        plane_stress_(model.plane_stress),
        at_(at),
        level_(level),
        internal_(is_fitted(internal) ? internal : std::span<const double>()) {}

  void correct(Quantity quantity, double* numbers) const {
    if (quantity == Quantity::stress) return correct_stress(numbers);
    if (internal_.empty()) return;
    const double* stress = &internal_[fitted_stress];
    const double young = value_of(material_->young), poisson = value_of(material_->poisson);
    const double trace = kernels::trace_of(stress);
    if (quantity == Quantity::energy)
      *numbers = ((1 + poisson) * kernels::contracted<6>(stress, stress) - poisson * trace * trace) / (2 * young);
    if (quantity == Quantity::strain && plane_stress_)  // plastic flow keeps the volume
      numbers[2] = (1 - 2 * poisson) / young * trace + 3 * thermal_strain() - numbers[0] - numbers[1];
  }

 private:
  double value_of(const Expression& property) const { return property(at_, level_.time); }
  double thermal_strain() const {
    return material_->expansion.is_zero() ? 0 : level_.factor * material_->thermal_strain(at_, level_.time);
  }

  /// In plane stress its zz entry is 0; otherwise its trace is.
  SymmetricTensor back_stress() const {
    if (internal_.size() <= fitted_plastic_strain) return {};
    const double* strain = &internal_[fitted_plastic_strain];
    const double shift = (plane_stress_ ? 1 : -1.0 / 3) * kernels::trace_of(strain);
    const double modulus = 2.0 / 3 * value_of(material_->plasticity->kinematic_hardening);
    SymmetricTensor back{};
    for (int i = 0; i < 6; ++i) back[i] = modulus * (strain[i] + (i < (plane_stress_ ? 2 : 3) ? shift : 0));
    return back;
  }

  void correct_stress(double* stress) const {
    if (!internal_.empty()) std::copy_n(&internal_[fitted_stress], 6, stress);
    const SymmetricTensor back = back_stress();
    SymmetricTensor relative{};
    for (int i = 0; i < 6; ++i) relative[i] = stress[i] - back[i];
    const SymmetricTensor deviator = deviator_of(relative.data());
    const double equivalent = std::sqrt(1.5 * kernels::contracted<6>(deviator.data(), deviator.data()));
    const double strain = internal_.empty() ? 0 : std::max(0.0, internal_[fitted_equivalent_strain]);
    const double limit = yield_stress(*material_->plasticity, at_, level_.time, strain);
    if (!(equivalent > limit)) return;
    for (int i = 0; i < 6; ++i) stress[i] -= (1 - limit / equivalent) * (plane_stress_ ? relative : deviator)[i];
  }

  const SolidMaterial* material_;
  bool plane_stress_;
  Point at_;
  LoadLevel level_;
  std::span<const double> internal_;
};

/// Whether any point of the lane's cell has a stress beyond a limit.
bool exceeds(std::span<const Lanes> stresses, int lane, double limit) {
  for (std::size_t first = 0; first < stresses.size(); first += 6) {
    SymmetricTensor stress{};
    for (int i = 0; i < 6; ++i) stress[i] = stresses[first + i].lane[lane];
    const SymmetricTensor deviator = deviator_of(stress.data());
    if (1.5 * kernels::contracted<6>(deviator.data(), deviator.data()) > limit * limit) return true;
  }
  return false;
}

void correct_lane(const SolidModel& model, Quantity quantity, SolutionSampler& solution, int lane,
                  std::span<Lanes> result) {
  const int material = model.material_of[solution.block()][solution.cells()[lane]];
  const std::optional<PlasticityEntry>& plasticity = model.materials[material].plasticity;
  if (!plasticity) return;
  const std::span<const Lanes> internal = solution.attached(internal_variables);
  if (internal.empty() || internal[fitted_presence].lane[lane] < 0.5) {
    if (quantity != Quantity::stress) return;
    if (plasticity->yield.is_constant() && !exceeds(result, lane, plasticity->yield({}))) return;
  }
  const std::span<const Point> positions = solution.positions(lane);
  const std::size_t width = internal.size() / positions.size(), components = result.size() / positions.size();
  const LoadLevel level = model.level_at(solution.time());
  std::array<double, fitted_plastic_strain + 6> state{};
  SymmetricTensor numbers{};
  for (std::size_t point = 0; point < positions.size(); ++point) {
    for (std::size_t i = 0; i < width; ++i) state[i] = internal[point * width + i].lane[lane];
    for (std::size_t i = 0; i < components; ++i) numbers[i] = result[point * components + i].lane[lane];
    YieldedPoint(model, material, positions[point], level, std::span(state).first(width))
        .correct(quantity, numbers.data());
    for (std::size_t i = 0; i < components; ++i) result[point * components + i].lane[lane] = numbers[i];
  }
}

}  // namespace

SolidLaw plastic_law(const SolidModel& model) {
  const SolidLaw elastic = hookes_law(model);
  SolidLaw law = elastic;
  law.is_capped = true;
  law.respond = [&model, elastic](const MaterialPoint& point) {
    Response response = elastic.respond(point);
    if (!model.materials[point.material].plasticity) return response;
    const YieldedPoint yielded(model, point.material, point.at, point.level, point.internal);
    yielded.correct(Quantity::stress, response.stress.data());
    yielded.correct(Quantity::strain, response.strain.data());
    yielded.correct(Quantity::energy, &response.energy);
    return response;
  };
  if (!elastic.respond_in_lanes) return law;
  law.respond_in_lanes = [&model, elastic](Quantity quantity, SolutionSampler& solution, std::span<Lanes> result) {
    elastic.respond_in_lanes(quantity, solution, result);
    for (int lane = 0; lane < lane_count; ++lane) correct_lane(model, quantity, solution, lane, result);
  };
  return law;
}

Field plastic_strain_field(const SolidModel& model) {
  const auto compute = [has_history = has_plasticity(model)](SolutionSampler& solution, std::span<Lanes> result) {
    const std::span<const Lanes> internal =
        has_history ? solution.attached(internal_variables) : std::span<const Lanes>();
    const std::size_t width = internal.size() / result.size();
    for (std::size_t point = 0; point < result.size(); ++point)
      result[point] =
          internal.empty() ? Lanes(0) : greater(Lanes(0), internal[point * width + fitted_equivalent_strain]);
  };
  return {.name = "plastic_strain", .needs_gradient = true, .compute = compute, .is_capped = true};
}

}  // namespace lobatto
