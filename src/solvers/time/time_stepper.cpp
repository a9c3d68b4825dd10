#include "solvers/time/time_stepper.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "kernels/loops/krylov.h"
#include "kernels/loops/steps.h"
#include "operators/vector_updates.h"

namespace lobatto {
namespace {

constexpr int most_rejections = 60;

}  // namespace

TimeStepper::TimeStepper(TransientSystem& system, LinearSolver& solver, StepPlanner planner, StepBounds bounds,
                         Array<double> x)
    : system_(&system),
      dofs_(&solver.matrix().test()),
      planner_(std::move(planner)),
      bounds_(std::move(bounds)),
      // At a moving peak, the nodal values swing each time that it passes into another cell, however short the steps.
      limits_(bounds_.has_moving_peak ? Limits{0.06, 0.02} : Limits{0.02, 1e-3}),
      step_(system, solver, bounds_.is_linear, std::move(x)) {
  position_.next_step = planner_.schedule().first_step();
  position_.shift = 1 / (own_weight * position_.next_step);
  position_.level = dofs_->sum(dofs_->owned_size(), kernels::OffsetSums{{}, step_.solution().data(), 0})[0] /
                    static_cast<double>(dofs_->global_size());
}

double TimeStepper::data_time() const {
  return planner_.jumps_at(position_.time) ? StepPlanner::just_before(position_.time) : position_.time;
}

ImplicitStep::Span TimeStepper::span_to(double end) const {
  const double length = end - position_.time;
  // Steps that differ by the rounding of the times alone must have the same matrix.
  const bool is_as_last = std::abs(length - 1 / (own_weight * position_.shift)) <= std::min(1e-14 * end, 1e-6 * length);
  return {position_.time, length, planner_.jumps_at(end) ? StepPlanner::just_before(end) : end,
          is_as_last ? position_.shift : 1 / (own_weight * length)};
}

// It also returns after each part of a fixed step, with the rows as they were. The next call goes on from there.
NewtonResult TimeStepper::advance() {
  const Schedule& schedule = planner_.schedule();
  const double row = planner_.next_row(position_.time);
  if (!schedule.tolerance && !is_divided_) start_fixed_row();
  for (bool is_retry = false;;) {
    const Attempt attempt = attempt_step(row, is_retry);
    is_retry = attempt.verdict != Verdict::accepted;
    if (is_retry) {
      ++position_.rejected_steps;
      if (!may_retry() || (attempt.verdict == Verdict::too_cold && undershoots_)) return failure_of(attempt);
      continue;
    }
    undershoots_ = undershoots_ && is_too_cold(step_.solution());
    if (position_.time != row && (undershoots_ || !schedule.tolerance)) {
      ++position_.inner_steps;
      // From within a sliver of the row, the next call would pass over it.
      if (!schedule.tolerance && planner_.next_row(position_.time) == row) return attempt.result;
      continue;
    }
    if (bounds_.absolute_zero)
      dofs_->device().for_each(dofs_->size(), kernels::RaiseTo{{}, step_.solution().data(), *bounds_.absolute_zero});
    ++position_.rows;
    is_divided_ = false;
    return attempt.result;
  }
}

void TimeStepper::start_fixed_row() {
  const Schedule& schedule = planner_.schedule();
  is_divided_ = position_.next_step * std::cbrt(limits_.gross / limits_.divided) < schedule.first_step();
  if (!is_divided_) position_.next_step = *schedule.step;
  if (row_start_.size() == 0) row_start_ = dofs_->zeros<double>();
  row_start_.copy_from(step_.solution());
  row_change_ = 0;
}

TimeStepper::Attempt TimeStepper::attempt_step(double row, bool is_retry) {
  const bool is_fresh = position_.time == 0 || planner_.jumps_at(position_.time);
  if (is_fresh && !is_retry) step_.take_jump(StepPlanner::just_after(position_.time), position_.shift);
  undershoots_ = undershoots_ || (is_fresh && is_too_cold(step_.solution()));
  const StepPlanner::Step planned = planner_.plan(position_.time, position_.next_step, row, is_divided_);
  const ImplicitStep::Span span = span_to(planned.end);
  is_divided_ = is_divided_ || planned.was_unresolved || planned.end != row;
  if (is_fresh && !is_retry && !planner_.schedule().tolerance)
    start_up_ = {std::lerp(position_.time, planner_.next_break(position_.time, row).value_or(row), 0.25), 3};
  is_start_up_ = start_up_.steps > 0 && planned.end <= start_up_.end;

  const Tableau& tableau = is_fresh ? sdirk : tr_bdf2;
  NewtonResult result = step_.attempt(tableau, span);
  const Verdict verdict = judge(tableau, span.length, result.solve.converged, planned.end == row);
  if (verdict == Verdict::accepted) {
    if (planned.was_unresolved) position_.next_step = std::min(position_.next_step, 2 * span.length);
    step_.accept();
    position_.time = planned.end;
    position_.shift = span.shift;
    start_up_.steps -= is_start_up_ ? 1 : 0;
  }
  return {std::move(result), verdict};
}

NewtonResult TimeStepper::failure_of(Attempt attempt) {
  SolveResult& solve = attempt.result.solve;
  if (solve.converged)
    solve.reason = attempt.verdict == Verdict::too_cold ? StopReason::below_absolute_zero : StopReason::step_size;
  solve.converged = false;
  return attempt.result;
}

TimeStepper::Verdict TimeStepper::judge(const Tableau& tableau, double length, bool converged, bool is_due) {
  const Schedule& schedule = planner_.schedule();
  const auto reject = [&](Verdict verdict, double factor) {
    position_.next_step = factor * length;
    is_divided_ = true;
    return verdict;
  };
  if (!converged || !system_->is_stable()) return reject(Verdict::failed, 0.25);
  if (passes_over_peak()) return reject(Verdict::inaccurate, 0.4);

  // Data that are singular at the start give the same relative error however short the first step is.
  const bool is_negligible = position_.time == 0 && length < 1e-12 * schedule.end;
  const double ratio = std::min(error_ratio(tableau), is_negligible ? 1 : std::numeric_limits<double>::infinity());
  const double factor = 0.85 / std::cbrt(ratio);
  const bool was_whole = !schedule.tolerance && !is_divided_;
  if (!(ratio <= 1)) {
    const double stricter = was_whole ? std::cbrt(limits_.divided / limits_.gross) : 1;
    // After a jump, the error falls only as the root of the step.
    if (tableau.inner_weight == 0 && !schedule.tolerance)
      return reject(Verdict::inaccurate, is_start_up_ ? 0.25 : 1.0 / 16);
    return reject(Verdict::inaccurate, ratio < 1e9 ? std::clamp(stricter * factor, 0.1, 0.8) : 0.1);
  }
  if ((is_due || !undershoots_) && is_too_cold(step_.trial())) return reject(Verdict::too_cold, 0.25);

  // A step of unchanged length reuses the matrix, so small changes are not made.
  const double fitting = std::min(factor, 5.0) * length;
  if (!was_whole && (factor < 0.9 || fitting > 1.3 * position_.next_step)) position_.next_step = fitting;
  position_.next_step = std::min(position_.next_step, schedule.longest_step());
  return Verdict::accepted;
}

double TimeStepper::error_ratio(const Tableau& tableau) {
  const std::optional<double>& tolerance = planner_.schedule().tolerance;
  const Norms reached = norms_of(step_.trial(), position_.level);
  const Norms amplitude{std::max(position_.amplitude, reached.square),
                        std::max(position_.peak_amplitude, reached.peak)};
  const double rounding = 1e-11 * std::sqrt(dofs_->dot(step_.trial(), step_.trial()));
  if (!std::isfinite(rounding)) return std::numeric_limits<double>::infinity();  // no error can be measured out there
  const double peak_tolerance = tolerance                      ? std::max(*tolerance, limits_.gross)
                                : is_divided_ && !is_start_up_ ? limits_.divided
                                                               : limits_.gross;
  const double bend = tolerance ? 0 : norms_of(step_.bend()).peak;
  const double change = tolerance ? 0 : std::max({row_change_, change_in_row(), 4 * bend});
  // So that a small event is followed too, once a large one has died away. After a jump it is as at the start.
  const double leeway = tableau.inner_weight == 0 ? 1 : 3;
  const double size = tolerance ? amplitude.peak : std::clamp(leeway * change, 1e-6 * amplitude.peak, amplitude.peak);
  const double allowed_peak = std::max(peak_tolerance * size, rounding);

  // Most fixed steps are so nearly straight that they cannot be grossly wrong, and need no solve to show it.
  Norms error;
  if (tolerance || is_divided_ || bend > allowed_peak / 2) {
    const Array<double>* estimate = step_.error(tableau);
    if (!estimate) return std::numeric_limits<double>::infinity();
    error = norms_of(*estimate);
  }
  // A rejected attempt counts too, unless it is wild: from rest, the error is a fixed part of the change however short
  // the step.
  if (error.square <= amplitude.square) {
    position_.amplitude = amplitude.square;
    position_.peak_amplitude = amplitude.peak;
    row_change_ = change;
  }
  if (error.square == 0) return 0;
  return std::max(error.peak / allowed_peak,
                  tolerance ? error.square / std::max(*tolerance * amplitude.square, rounding) : 0);
}

double TimeStepper::change_in_row() {
  Array<double> change(dofs_->device(), dofs_->size());
  change.copy_from(step_.trial());
  add_multiple(change, -1, row_start_);
  return norms_of(change).peak;
}

TimeStepper::Norms TimeStepper::norms_of(const Array<double>& vector, double offset) const {
  const double square = std::sqrt(dofs_->sum(dofs_->owned_size(), kernels::OffsetSums{{}, vector.data(), offset})[1]);
  if (!std::isnormal(square)) return {square, square};
  const auto [first, eighth] =
      dofs_->sum(dofs_->owned_size(), kernels::PowerSums{{}, vector.data(), offset, 1 / square});
  return {square, square * (bounds_.has_moving_peak ? first : std::pow(eighth, 1.0 / 8))};
}

bool TimeStepper::passes_over_peak() {
  return std::any_of(bounds_.peaks.begin(), bounds_.peaks.end(), [&](const std::array<double, 2>& peak) {
    const kernels::Crossings crossings{{}, step_.solution().data(), step_.trial().data(), peak[0], peak[1]};
    return dofs_->sum(dofs_->owned_size(), crossings)[0] > 0;
  });
}

bool TimeStepper::is_too_cold(const Array<double>& x) const {
  // An entry that is below absolute zero by no more than the solver's error is raised to it.
  const double margin = 1e-6 * position_.peak_amplitude;
  return bounds_.absolute_zero &&
         dofs_->sum(dofs_->owned_size(), kernels::CountBelow{{}, x.data(), *bounds_.absolute_zero - margin})[0] > 0;
}

bool TimeStepper::may_retry() {
  if (position_.time > stuck_at_ * (1 + 1e-6)) {
    stuck_at_ = position_.time;
    rejections_there_ = 0;
  }
  return ++rejections_there_ <= most_rejections &&
         position_.next_step > std::max(1e-10 * position_.time, 1e-20 * planner_.schedule().first_step());
}

}  // namespace lobatto
