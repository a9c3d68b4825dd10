#include <fmt/core.h>

#include <cmath>
#include <utility>

#include "base/log.h"
#include "kernels/loops/krylov.h"
#include "operators/vector_updates.h"
#include "problem/heat/equations.h"
#include "problem/heat/failures.h"
#include "problem/heat/run.h"

namespace lobatto {
namespace {

/// About the uniform rise at which the body loses as much heat as it gains, or else `start`. The ambient itself
/// is a poor guess: radiation to 0 K, or natural convection, has no slope there.
double balancing_temperature(HeatEquations& equations, double start) {
  Dofs& dofs = equations.dofs();
  const Array<double> ones = nodal_values_of(Expression(1), dofs);
  Array<double> x(dofs.device(), dofs.size());
  Array<double> r(dofs.device(), dofs.size());
  const auto loss = [&](double temperature) {
    set_multiple(x, temperature, ones);
    equations.residual(x, r);
    return dofs.sum(dofs.owned_size(), kernels::OffsetSums{{}, r.data(), 0})[0];
  };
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

Array<double> first_guess(const HeatRun& run, HeatEquations& equations) {
  if (!run.model.is_nonlinear()) return equations.dofs().zeros<double>();
  if (run.job.input.first_guess) return run.rise_of(*run.job.input.first_guess);
  const double mean = run.model.typical_temperature - run.model.datum;
  return nodal_values_of(Expression(run.model.fixed.empty() ? balancing_temperature(equations, mean) : mean),
                         equations.dofs());
}

/// Newton's method on a steady model, with what it takes to survive a conductivity that jumps.
class SteadySolver {
 public:
  /// The equations must be prepared.
  SteadySolver(const HeatRun& run, HeatEquations& equations)
      : run_(&run),
        equations_(&equations),
        newton_(equations, equations.solver()),
        jump_(equations.dofs().zeros<double>()) {}

  /// It ends with the reason `unstable` if that is what it has found.
  NewtonResult solve(double time, Array<double>& x) {
    time_ = time;
    equations_->set_steady(time);
    NewtonResult result = equations_->conductivity_jumps() ? solve_across_jumps(x) : iterate(x, {});
    equations_->linearize(x);
    if (result.solve.converged && !equations_->is_stable())
      result.solve = {false, 0, result.solve.relative_residual, StopReason::unstable};
    return result;
  }

  const Array<double>* out_of_range() const { return newton_.out_of_range(); }

 private:
  NewtonResult iterate(Array<double>& x, NewtonSettings settings) {
    settings.linear = !run_->model.is_nonlinear();
    equations_->find_jump(equations_->dofs(), time_, x, jump_);
    NewtonResult result = newton_.solve(x, settings, &jump_);
    run_->job.summary.solver.iterations += result.solve.iterations;
    if (!settings.linear) run_->job.summary.solver.newton_iterations += result.iterations;
    return result;
  }

  /// Leaves x as it was unless it converges.
  NewtonResult try_from(Array<double>& x, const NewtonSettings& settings) {
    Array<double> trial = equations_->dofs().zeros<double>();
    trial.copy_from(x);
    NewtonResult result = iterate(trial, settings);
    if (result.solve.converged) x.swap(trial);
    return result;
  }

  // A full step moves a jump across any number of cells, though it raises the residual on the way. If full steps do not
  // settle, the jumps are blurred, and then sharpened a little at a time.
  NewtonResult solve_across_jumps(Array<double>& x) {
    constexpr NewtonSettings in_full{.max_iterations = 15, .line_search = LineSearch::none};
    NewtonResult result = try_from(x, in_full);
    if (result.solve.converged || result.solve.reason == StopReason::not_finite) return result;

    const double widest = run_->model.given.width() > 0 ? run_->model.given.width() : 100;
    double reached = 4 * widest;
    for (double ratio = 0.25; reached > 1e-4 * widest && ratio < 0.9;) {
      equations_->set_blur(ratio * reached);
      const bool serves = try_from(x, {.max_iterations = 15, .line_search = LineSearch::energy}).solve.converged;
      if (serves) reached *= ratio;
      ratio = serves ? std::max(0.25, ratio * std::sqrt(ratio)) : std::sqrt(ratio);
    }
    equations_->set_blur(0);
    result = try_from(x, in_full);
    return result.solve.converged ? result : iterate(x, {});
  }

  const HeatRun* run_;
  HeatEquations* equations_;
  Newton newton_;
  Array<double> jump_;
  double time_ = 0;
};

/// A steady case has no use for t, so here it multiplies the heat that is put in.
HeatModel with_ramped_heat(HeatModel model) {
  for (HeatMaterial& material : model.materials) material.source = material.source.times(kernels::variable_time);
  for (FaceLoad& load : model.loads) load.flux = load.flux.times(kernels::variable_time);
  model.points.ramp_powers();
  return model;
}

/// Turns the heat up from nothing, as slowly as it takes to stay in stable states. Returns the last of them.
StableLimit follow_stable_states(const HeatRun& run) {
  const HeatModel model = with_ramped_heat(run.model);
  HeatEquations equations(run.job.input, std::make_shared<HeatSpaces>(model, run.job.backend));
  StableLimit limit;
  equations.set_steady(1e-3);
  limit.rise = first_guess(run, equations);
  if (!equations.prepare({}, limit.rise, limit.rise)) return limit;
  SteadySolver newton(run, equations);
  Array<double> x = equations.dofs().zeros<double>();
  for (double increment = 0.25; limit.factor < 1 && increment > std::max(5e-4 * limit.factor, 1e-6);) {
    const double factor = std::min(1.0, limit.factor + increment);
    x.copy_from(limit.rise);
    if (newton.solve(factor, x).solve.converged) {
      limit.factor = factor;
      limit.rise.swap(x);
    } else {
      increment = (factor - limit.factor) / 2;
    }
  }
  return limit;
}

}  // namespace

void run_nonlinear_heat(HeatRun& run) {
  HeatEquations equations(run.job.input, run.spaces);
  equations.set_steady(0);
  Array<double> x = first_guess(run, equations);
  if (!equations.prepare({}, x, x)) explain(run, x, 0);
  SteadySolver newton(run, equations);
  run.end_set_up();

  NewtonResult result = newton.solve(0, x);
  const bool is_unstable = result.solve.reason == StopReason::unstable;
  StableLimit limit;
  if (!result.solve.converged && run.model.may_run_away() && result.solve.reason != StopReason::not_finite)
    limit = follow_stable_states(run);
  // A first guess asks for the state that lies near it, so another must not take its place.
  if (limit.factor == 1 && !(is_unstable && run.job.input.first_guess)) {
    x.copy_from(limit.rise);
    result = newton.solve(0, x);
  }
  Summary& summary = run.job.summary;
  RefinedHeat refined;
  if (result.solve.converged) {
    equations.solver().rest();
    Array<double> rise = equations.dofs().zeros<double>();
    rise.copy_from(x);
    refined = equations.refinement().refine_steady(std::move(rise));
    summary.solver.refinement_iterations = refined.corrections.iterations;
    if (!refined.corrections.converged) result.solve = refined.corrections;
  }
  summary.seconds.solve = run.clock.lap();
  run.note(result);
  std::string residuals;
  for (const double norm : summary.solver.newton_residuals) residuals += fmt::format(" {:.1e}", norm);
  if (!residuals.empty()) log::info("Newton   residuals" + residuals);
  if (limit.factor > 0 && limit.factor < 1) return fail_beyond_limit(run, limit);
  if (result.solve.reason == StopReason::unstable) return fail_as_unstable(run, equations.instability());
  if (!summary.converged) return fail(run, result, x, newton.out_of_range(), 0);
  run.record_steady(refined);
  if (run.job.input.output.matrix) run.recorder.record_matrix(equations.jacobian());
}

}  // namespace lobatto
