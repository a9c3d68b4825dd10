#include <cmath>
#include <memory>
#include <optional>
#include <utility>

#include "model/systems/datum.h"
#include "operators/vector_updates.h"
#include "physics/heat/equations.h"
#include "physics/heat/failures.h"
#include "physics/heat/systems.h"

namespace lobatto {
namespace {

/// Roughly the uniform rise at which the body loses as much heat as it gains; or `start` if none is found. The ambient
/// itself is a poor first guess: radiation to 0 K, or natural convection, has no slope there.
double balancing_rise(HeatEquations& equations, double start) {
  Dofs& dofs = equations.dofs();
  const Array<double> ones = nodal_values_of(Expression(1), dofs);
  Array<double> x(dofs.device(), dofs.size());
  Array<double> r(dofs.device(), dofs.size());
  const auto loss = [&](double rise) {
    set_multiple(x, rise, ones);
    equations.own_residual(x, r);
    return dofs.dot(ones, r);
  };
  // The heat of any coupled physics stays that of the start, since each change would take a solve.
  set_multiple(x, start, ones);
  if (!equations.lead(x)) return start;
  const double first = loss(start);
  if (!std::isnormal(first)) return start;

  const double direction = first < 0 ? 1 : -1;
  double near = 0;
  double far = 1;
  for (; far < 1e12; near = std::exchange(far, 2 * far)) {
    const double found = direction * loss(start + direction * far);
    if (!std::isfinite(found)) return start;
    if (found >= 0) break;
  }
  if (far >= 1e12) return start;
  for (int halving = 0; halving < 4; ++halving)
    (direction * loss(start + direction * (near + far) / 2) >= 0 ? far : near) = (near + far) / 2;
  return start + direction * (near + far) / 2;
}

/// A copy of the model whose heat input is multiplied by t. A steady case has no other use for t, so it serves as the
/// load factor.
std::unique_ptr<const HeatModel> with_ramped_heat(const HeatModel& whole) {
  auto model = std::make_unique<HeatModel>(whole);
  for (HeatMaterial& material : model->materials) material.source = material.source.times(kernels::variable_time);
  for (FaceLoad& load : model->loads) load.flux = load.flux.times(kernels::variable_time);
  model->points.ramp_loads();
  return model;
}

class NonlinearHeat final : public HeatSystem<NonlinearProblem>, public CountsFromDatum {
 public:
  /// `ramped_model` owns the model of `discrete`, if that model comes from with_ramped_heat().
  explicit NonlinearHeat(DiscreteHeat discrete, std::unique_ptr<const HeatModel> ramped_model = nullptr)
      : HeatSystem(std::move(discrete)),
        ramped_model_(std::move(ramped_model)),
        equations_(heat().input, heat().spaces) {}

  double scale() const override { return equations_.scale(); }
  LinearSolver& solver() override { return equations_.solver(); }
  NonlinearSystem& equations() override { return equations_; }
  bool is_linear() const override { return !heat().model.is_nonlinear(); }

  NoAnswer explain(const FailedState& failed, Explanation general) const override {
    if (failed.reason != StopReason::unstable) return explain_heat_failure(heat(), failed, std::move(general));
    if (failed.load_factor < 1) return stability_limit(heat(), failed);
    if (!heat().model.is_coupled_both_ways()) return unstable_steady_state(heat(), equations_.instability());
    Array<double> fall = dofs().zeros<double>();  // the current's heat grows most where it is hottest
    set_multiple(fall, -1, failed.x);
    return unstable_steady_state(heat(), fall);
  }

  Array<double> first_guess() override {
    const HeatModel& model = heat().model;
    if (is_linear()) return dofs().zeros<double>();
    if (const std::optional<Expression>& given = heat().input.first_guess) return heat().rise_of(*given);
    const double mean = model.typical_temperature - model.datum;
    return nodal_values_of(Expression(model.fixed.empty() ? balancing_rise(equations_, mean) : mean), dofs());
  }

  double datum() const override { return heat().model.datum; }
  bool has_given_guess() const override { return heat().input.first_guess.has_value(); }
  bool prepare(const Array<double>& x) override { return equations_.prepare({}, x, x); }

  void set_load_factor(double factor) override {
    time_ = ramped_model_ ? factor : 0;
    equations_.set_steady(time_);
  }

  void find_shift(const Array<double>& x, Array<double>& shift) override {
    equations_.find_jump(dofs(), time_, x, shift);
  }

  std::optional<double> widest_smoothing() const override {
    if (!equations_.has_jumps()) return std::nullopt;
    const double given = heat().model.given.width();
    return given > 0 ? given : 100;
  }

  void set_smoothing(double width) override { equations_.set_smoothing(width); }
  bool is_stable() override { return equations_.is_stable(); }

  std::unique_ptr<NonlinearProblem> ramped() const override {
    if (!heat().model.may_run_away() && !heat().model.is_coupled_both_ways()) return nullptr;
    std::unique_ptr<const HeatModel> model = with_ramped_heat(heat().model);
    DiscreteHeat discrete(heat().input, *model, dofs().backend());
    return std::make_unique<NonlinearHeat>(std::move(discrete), std::move(model));
  }

  RefinedSolution refine(Array<double> x) override { return equations_.refinement().refine_steady(std::move(x)); }
  Solution solution(RefinedSolution refined) const override {
    return heat().settled(steady_temperature(heat(), std::move(refined)));
  }

 private:
  std::unique_ptr<const HeatModel> ramped_model_;
  HeatEquations equations_;
  double time_ = 0;
};

}  // namespace

std::unique_ptr<NonlinearProblem> make_nonlinear_heat(DiscreteHeat heat) {
  return std::make_unique<NonlinearHeat>(std::move(heat));
}

}  // namespace lobatto
