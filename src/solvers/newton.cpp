#include "solvers/newton.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include "operators/vector_updates.h"
#include "solvers/earlier_solves.h"
#include "solvers/feedback.h"
#include "solvers/step_mixing.h"

namespace lobatto {
namespace {

/// The loosest tolerance of an inner solve.
constexpr double loosest_forcing = 1e-3;
constexpr int most_cuts = 25;

/// What an inner solve must gain to reach the target, and that of the weak rows if there is one.
double reduction_that_ends(double norm, double target, double weak_rows) {
  if (weak_rows > 0) target = std::min(target, weak_rows);
  return norm > 0 ? std::min(0.1, target / norm / 2) : 0.1;
}

/// Eisenstat and Walker's second choice, which keeps the convergence quadratic.
double next_forcing(const NewtonSettings& settings, double norm, double last_norm, double floor) {
  // While the search for the least energy limits the steps, their last digits are wasted.
  if (settings.line_search == LineSearch::energy && !settings.linear && last_norm > floor && norm > last_norm / 2)
    return 0.05;
  if (settings.linear || norm <= floor) return 0;
  const double reduction = last_norm > 0 ? norm / last_norm : 1;
  return std::min(loosest_forcing, reduction * reduction / 2);
}

/// Whether the residual has stopped falling at the round-off of the reactions. Where every free unknown is 0, as in a
/// patch test with one free node, nothing else shows that round-off.
bool stalls_in_noise(const NonlinearSystem& system, const std::vector<double>& residuals) {
  if (residuals.size() < 2 || residuals.back() < residuals.end()[-2] / 2) return false;
  return residuals.back() <= 4 * std::numeric_limits<double>::epsilon() * system.balanced_forces().value_or(0);
}

void accept_noise(const NonlinearSystem& system, NewtonResult& result) {
  // Where the solution is 0, every other target falls with the residual, until that underflows.
  const bool has_vanished = result.residuals.back() < 1e-60 * result.first_norm;
  if (result.solve.reason != StopReason::none || !(has_vanished || stalls_in_noise(system, result.residuals))) return;
  result.solve.reason = StopReason::round_off;
  if (has_vanished) result.solve.relative_residual = result.residuals.back() / result.first_norm;
}

}  // namespace

Newton::Newton(NonlinearSystem& system, LinearSolver& solver)
    : system_(&system),
      solver_(&solver),
      dofs_(&solver.matrix().test()),
      residual_(dofs_->zeros<double>()),
      step_(dofs_->zeros<double>()),
      trial_(dofs_->zeros<double>()) {}

NewtonResult Newton::solve(Array<double>& x, const NewtonSettings& settings, const Array<double>* shift) {
  shift_ = shift;
  left_range_ = false;
  shift_left_ = shift && one_norm(*dofs_, *shift) != 0 ? 1 : 0;
  if (shift_left_ > 0 && lifted_.size() == 0) lifted_ = dofs_->zeros<double>();
  NewtonResult result{{false, 0, 1, StopReason::not_finite}, 0, {}};
  try {
    std::optional<StepMixing> mixing;
    if (system_->has_partial_jacobian()) mixing.emplace(*dofs_);
    iterate(x, settings, mixing ? &*mixing : nullptr, result);
    if (mixing && result.solve.converged && mixing->may_grow() && has_growing_feedback(*system_, *solver_, x))
      result.solve = {false, result.solve.iterations, result.solve.relative_residual, StopReason::unstable};
    if (settings.earlier && result.solve.converged) settings.earlier->finish(x);
  } catch (const BadDiagonal&) {
    result.solve.reason = StopReason::breakdown;
  }
  return result;
}

void Newton::iterate(Array<double>& x, const NewtonSettings& settings, StepMixing* mixing, NewtonResult& result) {
  double norm = evaluate(x, 0);
  if (!std::isfinite(norm)) return;
  system_->linearize(x);
  if (shift_left_ > 0) norm = lift(false);
  result.first_norm = norm;
  double forcing = settings.linear ? 0 : loosest_forcing;
  if (settings.earlier && improve_guess(x, *settings.earlier, norm))
    forcing = next_forcing(settings, norm, result.first_norm, 0);
  for (bool settled = false;; ++result.iterations) {
    // The last Jacobian is good enough to judge convergence by.
    const bool linearized = result.iterations == 0 || shift_left_ > 0;
    if (result.iterations > 0 && linearized) {
      system_->linearize(x);
      norm = lift(true);
    }
    result.solve.reason = StopReason::not_finite;
    if (!std::isfinite(norm)) return;
    result.residuals.push_back(norm);
    const Targets targets = targets_at(x, std::max(result.first_norm, settings.reference), norm);
    result.solve.relative_residual = norm > 0 ? norm / targets.reference : 0;
    result.solve.reason = verdict(x, norm, targets, settled, result.iterations == 0);
    if (shift_left_ == 0) accept_noise(*system_, result);
    result.solve.converged = result.solve.reason != StopReason::none;
    if (result.solve.converged) return;
    result.solve.reason = StopReason::newton_iterations;
    if (result.iterations == settings.max_iterations) return;

    if (!linearized) system_->linearize(x);
    const double target = std::max(solver_->settings().rtol * targets.reference, targets.weak_floor / 20);
    const double enough = reduction_that_ends(norm, target, targets.weak_rows);
    const SolveResult inner = solver_->solve(residual_, step_, std::max(forcing, enough));
    result.solve.iterations += inner.iterations;
    result.solve.reason = inner.reason;
    if (!inner.converged) return;

    settled = forcing <= enough;
    const double last_norm = norm;
    const bool is_noise = norm <= targets.floor;  // no step can be expected to lower that
    result.solve.reason = StopReason::line_search;
    const LineSearch search = settings.linear || is_noise ? LineSearch::none : settings.line_search;
    if (!take_step(x, search, mixing, norm)) return;
    forcing = next_forcing(settings, norm, last_norm, targets.floor);
  }
}

bool Newton::take_step(Array<double>& x, LineSearch kind, StepMixing* mixing, double& norm) {
  if (mixing == nullptr) return search_line(x, kind, norm);
  if (shift_left_ == 0) mixing->improve(x, step_);
  return !mixing->is_hopeless() && search_line(x, kind == LineSearch::none ? kind : LineSearch::lenient, norm);
}

double Newton::lift(bool replaces_last) {
  if (replaces_last) add_multiple(residual_, -shift_left_, lifted_);
  solver_->matrix().apply(*shift_, lifted_);
  add_multiple(residual_, shift_left_, lifted_);
  return two_norm(*dofs_, residual_);
}

bool Newton::improve_guess(Array<double>& x, EarlierSolves& earlier, double& norm) {
  if (!earlier.start(x, residual_, norm, step_)) return false;
  const double found = try_length(x, 1);
  const bool serves = found < norm / 4;
  if (serves) {
    x.copy_from(trial_);
    shift_left_ = 0;
    norm = found;
  } else {
    earlier.jacobian_changed();
    left_range_ = false;
    evaluate(x, shift_left_);
  }
  system_->linearize(x);
  return serves;
}

double Newton::evaluate(const Array<double>& x, double shift_left) {
  system_->residual(x, residual_);
  dofs_->zero_fixed(residual_);
  if (shift_left > 0) add_multiple(residual_, shift_left, lifted_);
  const double norm = two_norm(*dofs_, residual_);
  if (std::isfinite(norm)) return norm;
  if (out_of_range_.size() == 0) out_of_range_ = Array<double>(x.device(), x.size());
  out_of_range_.copy_from(x);
  left_range_ = true;
  return norm;
}

Newton::Targets Newton::targets_at(const Array<double>& x, double first_norm, double norm) {
  trial_.copy_from(x);
  dofs_->zero_fixed(trial_);
  solver_->matrix().apply(trial_, step_);
  add_multiple(step_, -1, residual_);
  const double right_hand_side = two_norm(*dofs_, step_);
  const double floor = solver_->round_off_floor(x);
  const double rtol = solver_->settings().rtol;
  double reference = std::min(first_norm, right_hand_side);
  // A body that moves or expands freely has no forces but round-off.
  if (const std::optional<double> forces = system_->balanced_forces())
    reference = std::min(reference, std::max({*forces, norm, floor / 10 / rtol}));
  return {reference, solver_->target_for_weak_rows(trial_, rtol), floor,
          std::min(floor, solver_->target_for_weak_rows(x, 0) / 50)};
}

StopReason Newton::verdict(const Array<double>& x, double norm, const Targets& targets, bool settled, bool is_guess) {
  if (shift_left_ > 0 || (!settled && norm > targets.weak_rows)) return StopReason::none;
  if (norm <= solver_->settings().rtol * targets.reference) return StopReason::rtol;
  // The round-off in a good conductor can hide an imbalance of the whole body, which one more step would remove.
  if (is_guess || (!settled && norm > targets.weak_floor / 10)) return StopReason::none;
  solver_->measure_diagonal();
  return norm <= solver_->round_off_floor(x) ? StopReason::round_off : StopReason::none;
}

double Newton::try_length(const Array<double>& x, double length) {
  trial_.copy_from(x);
  add_multiple(trial_, -length, step_);
  shift_left_ > 0 ? add_multiple(trial_, length * shift_left_, *shift_) : system_->limit_step(x, trial_);
  return evaluate(trial_, (1 - length) * shift_left_);
}

// Regula falsi, kept away from the ends of its bracket: the slope may be flat up to a jump.
double Newton::find_least_energy(const Array<double>& x, double first_slope, double length, double& norm) {
  double slope = dofs_->dot(step_, residual_);
  if (slope >= 0) return length;
  std::array<double, 2> ends{0, length}, slopes{first_slope, slope};
  for (int cuts = 0; cuts < most_cuts && !(std::abs(slope) <= first_slope / 4); ++cuts) {
    length = std::lerp(ends[0], ends[1], std::clamp(slopes[0] / (slopes[0] - slopes[1]), 0.15, 0.7));
    norm = try_length(x, length);
    slope = std::isfinite(norm) ? dofs_->dot(step_, residual_) : -first_slope;
    ends[slope < 0] = length;
    slopes[slope < 0] = slope;
  }
  return length;
}

bool Newton::search_line(Array<double>& x, LineSearch kind, double& norm) {
  const double first_slope = kind == LineSearch::energy ? dofs_->dot(step_, residual_) : 0;
  double length = 1;
  for (int cuts = 0; cuts <= most_cuts; ++cuts) {
    double found = try_length(x, length);
    bool serves =
        kind == LineSearch::none || norm == 0 || found <= (kind == LineSearch::lenient ? 2 : 1 - 1e-4 * length) * norm;
    if (!serves && first_slope > 0 && std::isfinite(found)) {
      length = find_least_energy(x, first_slope, length, found);
      serves = true;
    }
    if (serves && std::isfinite(found)) {
      x.copy_from(trial_);
      shift_left_ *= 1 - length;
      norm = found;
      return true;
    }
    // The next length minimises the parabola that fits the squared norm at both ends, and its slope at x.
    const double rise = found / norm * (found / norm) - 1 + 2 * length;
    length *= std::isfinite(found) ? std::clamp(length / rise, 0.1, 0.5) : 0.5;
  }
  return false;
}

}  // namespace lobatto
