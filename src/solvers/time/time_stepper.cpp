#include "solvers/time/time_stepper.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>
#include <numbers>
#include <utility>

#include "base/log.h"
#include "kernels/loops/krylov.h"
#include "kernels/loops/steps.h"
#include "operators/vector_updates.h"

namespace lobatto {
namespace {

/// The diagonal of both schemes' tableaus.
constexpr double own_weight = 1 - std::numbers::sqrt2 / 2;
constexpr double trapezoid_weight = std::numbers::sqrt2 / 4;

/// Of a step: times that are closer are one.
constexpr double sliver = 1e-6;
constexpr int most_rejections = 30;

/// So that three steps of 0.1 end at 0.3.
double as_typed(double time) {
  const std::string text = fmt::format("{:.15g}", time);
  std::from_chars(text.data(), text.data() + text.size(), time);
  return time;
}

double longest_step(const StepSettings& settings) { return settings.max_step.value_or(settings.end / 10); }

double first_step(const StepSettings& settings) {
  if (!settings.tolerance) return std::min(*settings.step, settings.end);
  return std::min(settings.step.value_or(settings.end / 1000), settings.max_step.value_or(settings.end));
}

}  // namespace

/// Weights are for the rates at the start, the inner stage and the end.
struct TimeStepper::Scheme {
  double inner_time;
  double inner_weight;  ///< of the first rate, in the inner stage
  std::array<double, 2> weights;
  std::array<double, 3> error_weights;
  int error_order;
};

void TransientSystem::find_jump(const Dofs& dofs, double time, const Array<double>& x, Array<double>& jump) {
  jump.copy_from(x);
  dofs.zero_fixed(jump);
  add_multiple(jump, -1, x);
  add_multiple(jump, 1, fixed_values(time));
}

double StepSettings::typical_shift() const {
  return 1 / (own_weight * std::max(first_step(*this), tolerance ? longest_step(*this) / 5 : 0));
}

TimeStepper::TimeStepper(TransientSystem& system, LinearSolver& solver, StepSettings settings, Array<double> x)
    : system_(&system),
      solver_(&solver),
      dofs_(&solver.matrix().test()),
      settings_(std::move(settings)),
      newton_(system, solver),
      x_(std::move(x)) {
  std::sort(settings_.stops.begin(), settings_.stops.end());
  for (Array<double>* vector : {&rate_, &trial_, &inner_rate_, &trial_rate_, &base_, &jump_})
    *vector = dofs_->zeros<double>();
  position_.next_step = first_step(settings_);
  position_.shift = 1 / (own_weight * position_.next_step);
  dofs_->backend().prepare();
  position_.level = dofs_->sum(dofs_->owned_size(), kernels::OffsetSums{{}, x_.data(), 0})[0] /
                    static_cast<double>(dofs_->global_size());
}

double TimeStepper::before(double time) const { return settings_.may_jump ? time * (1 - 1e-14) : time; }

void TimeStepper::stage_present() {
  base_.copy_from(x_);
  add_multiple(base_, -1 / position_.shift, rate_);
  system_->set_stage(data_time(), position_.shift, base_);
}

double TimeStepper::next_stop() const {
  const auto stop = std::upper_bound(settings_.stops.begin(), settings_.stops.end(), position_.time * (1 + 1e-12));
  return stop != settings_.stops.end() && *stop < settings_.end * (1 - 1e-12) ? *stop : settings_.end;
}

TimeStepper::Step TimeStepper::plan_step() const {
  const double time = position_.time;
  const double stop = next_stop();
  const double wanted = settings_.tolerance ? position_.next_step : *settings_.step;
  double end = time + wanted;
  if (!settings_.tolerance) {
    end = as_typed((std::floor(time / wanted + sliver) + 1) * wanted);
  } else if (stop - end > sliver * wanted && stop - end < wanted / 2) {
    end = (time + stop) / 2;
  }
  if (stop - end <= sliver * wanted) end = stop;
  // Steps that differ by the rounding of the times alone must have the same matrix.
  const double rounding = 1e-14 * end;
  return {end, std::abs(end - time - wanted) <= std::min(rounding, sliver * wanted) ? wanted : end - time};
}

bool TimeStepper::starts_afresh() const {
  if (position_.steps == 0) return true;
  return settings_.may_jump &&
         (!settings_.tolerance || std::binary_search(settings_.stops.begin(), settings_.stops.end(), position_.time));
}

double TimeStepper::stage_instant() {
  const double shift = 1e20 * position_.shift;
  system_->set_stage(data_time(), shift, x_);
  system_->residual(x_, trial_rate_);
  system_->linearize(x_);
  return shift;
}

void TimeStepper::solve_by_diagonal(const Array<double>& b, Array<double>& x) {
  if (!std::isfinite(one_norm(*dofs_, b))) return x.zero();  // the next step will fail, and say why
  const SolverSettings settings{1e-11, 5000, KrylovMethod::cg, PreconditionerKind::jacobi, false, false, {}};
  LinearSolver solver(solver_->form(), nullptr, settings);
  try {
    solver.prepare();
    position_.iterations += solver.solve(b, x).iterations;
  } catch (const BadDiagonal&) {
    x.zero();
  }
}

void TimeStepper::take_jump() {
  const double after = std::max(position_.time * (1 + 1e-14), std::numeric_limits<double>::min());
  system_->find_jump(*dofs_, after, x_, jump_);
  if (!(one_norm(*dofs_, jump_) > 1e-9 * one_norm(*dofs_, system_->fixed_values(after)))) return;
  stage_instant();
  solver_->matrix().apply(jump_, inner_rate_);
  solve_by_diagonal(inner_rate_, trial_);
  add_multiple(x_, 1, jump_);
  add_multiple(x_, -1, trial_);
}

void TimeStepper::find_first_rate() {
  const double moment = 1e-6 / position_.shift;
  rate_.copy_from(system_->fixed_values(2 * moment));
  blend(rate_, -1 / moment, system_->fixed_values(moment), 1 / moment);
  stage_present();
  system_->residual(x_, inner_rate_);
  dofs_->zero_fixed(inner_rate_);
  const double shift = stage_instant();
  solve_by_diagonal(inner_rate_, trial_);
  add_multiple(rate_, -shift, trial_);
}

NewtonResult TimeStepper::advance() {
  static constexpr Scheme sdirk{own_weight, 0, {0, 1 - own_weight}, {0, -own_weight, own_weight}, 2};
  static constexpr Scheme tr_bdf2{2 * own_weight,
                                  own_weight,
                                  {trapezoid_weight, trapezoid_weight},
                                  {(4 * trapezoid_weight - 1) / 3, -1.0 / 3, 2 * own_weight / 3},
                                  3};
  const Scheme& scheme = starts_afresh() ? sdirk : tr_bdf2;
  if (&scheme == &sdirk) take_jump();
  for (int rejections = 0;; ++rejections, ++position_.rejected_steps) {
    const Step step = plan_step();
    NewtonResult result = attempt(scheme, step);
    if (!settings_.tolerance) {
      if (result.solve.converged) accept(step);
      return result;
    }
    const double ratio = result.solve.converged ? error_ratio(scheme, step) : std::numeric_limits<double>::infinity();
    const double factor = 0.85 * std::pow(ratio, -1.0 / scheme.error_order);
    if (ratio <= 1) {
      // A step that stays as it is keeps its matrix.
      const double fitting = std::min(factor, 5.0) * step.length;
      if (factor < 0.9 || fitting > 1.3 * position_.next_step) position_.next_step = fitting;
      position_.next_step = std::min(position_.next_step, longest_step(settings_));
      accept(step);
      return result;
    }
    position_.next_step = step.length * (result.solve.converged ? std::clamp(factor, 0.1, 0.8) : 0.25);
    if (rejections < most_rejections && position_.next_step > 1e-12 * position_.time) continue;
    if (result.solve.converged) result.solve = {false, 0, result.solve.relative_residual, "step_size"};
    return result;
  }
}

NewtonResult TimeStepper::attempt(const Scheme& scheme, const Step& step) {
  stage_shift_ = 1 / (own_weight * step.length);
  const auto set_base = [&](double first, double inner) {
    base_.copy_from(x_);
    if (first != 0) add_multiple(base_, first * step.length, rate_);
    if (inner != 0) add_multiple(base_, inner * step.length, inner_rate_);
  };
  set_base(scheme.inner_weight, 0);
  trial_.copy_from(x_);
  NewtonResult inner = solve_stage(position_.time + scheme.inner_time * step.length, 0, inner_rate_);
  if (!inner.solve.converged) return inner;

  set_base(scheme.weights[0], scheme.weights[1]);
  // The line through the last two values, unless that leaves the laws' range.
  trial_rate_.copy_from(trial_);
  if (scheme.inner_weight != 0) blend(trial_, 1 - 1 / scheme.inner_time, x_, 1 / scheme.inner_time);
  NewtonResult last = solve_stage(before(step.end), inner.residuals.front(), trial_rate_);
  if (last.solve.converged || scheme.inner_weight == 0) return last;
  trial_.copy_from(trial_rate_);
  return solve_stage(before(step.end), inner.residuals.front(), trial_rate_);
}

NewtonResult TimeStepper::solve_stage(double time, double reference, Array<double>& rate) {
  stage_time_ = time;
  system_->set_stage(time, stage_shift_, base_);
  system_->find_jump(*dofs_, time, trial_, jump_);
  NewtonSettings settings{.linear = settings_.linear, .reference = reference};
  if (settings_.tolerance) settings.max_iterations = 10;  // a shorter step is the cheaper way on
  NewtonResult result = newton_.solve(trial_, settings, &jump_);
  position_.iterations += result.solve.iterations;
  if (!settings_.linear) position_.newton_iterations += result.iterations;
  if (!result.solve.converged) return result;
  rate.copy_from(trial_);
  add_multiple(rate, -1, base_);
  rescale(rate, stage_shift_);
  return result;
}

// The embedded estimate e is large in the stiff modes, which the step has in fact damped. So it is filtered through
// (shift C + N')⁻¹ shift C, and shift C e is what moving the base by e does to the residual.
double TimeStepper::error_ratio(const Scheme& scheme, const Step& step) {
  if (passes_over_peak()) return std::pow(2, scheme.error_order);
  const std::array rates{&rate_, &inner_rate_, &trial_rate_};
  for (std::size_t i = 0; i < rates.size(); ++i)
    if (scheme.error_weights[i] != 0) add_multiple(base_, -scheme.error_weights[i] * step.length, *rates[i]);
  system_->set_stage(stage_time_, stage_shift_, base_);
  system_->residual(trial_, jump_);
  system_->linearize(trial_);
  dofs_->zero_fixed(jump_);
  if (!std::isfinite(one_norm(*dofs_, jump_))) return std::numeric_limits<double>::infinity();
  try {
    position_.iterations += solver_->solve(jump_, base_, 0.03).iterations;
  } catch (const BadDiagonal&) {
    return std::numeric_limits<double>::infinity();
  }

  // A rejected attempt counts too: from rest, the error is a fixed part of the change however short the step.
  const double square = dofs_->sum(dofs_->owned_size(), kernels::OffsetSums{{}, trial_.data(), position_.level})[1];
  position_.swing = std::max(position_.swing, std::sqrt(square));
  const double rounding = 1e-11 * std::sqrt(dofs_->dot(trial_, trial_));
  const double error = std::sqrt(dofs_->dot(base_, base_));
  return error > 0 ? error / std::max(*settings_.tolerance * position_.swing, rounding) : 0;
}

bool TimeStepper::passes_over_peak() const {
  return std::any_of(settings_.peaks.begin(), settings_.peaks.end(), [&](const std::array<double, 2>& peak) {
    return dofs_->sum(dofs_->owned_size(), kernels::Crossings{x_.data(), trial_.data(), peak[0], peak[1]})[0] > 0;
  });
}

void TimeStepper::accept(const Step& step) {
  if (!settings_.tolerance && !has_warned_ && passes_over_peak()) {
    has_warned_ = true;
    log::notice(
        fmt::format("the step to t = {:g} passes over a peak of the capacity in places, and misses the heat in "
                    "it; use a shorter time.step, or time.tolerance",
                    step.end));
  }
  x_.swap(trial_);
  rate_.swap(trial_rate_);
  position_.time = step.end;
  position_.shift = stage_shift_;
  ++position_.steps;
}

}  // namespace lobatto
