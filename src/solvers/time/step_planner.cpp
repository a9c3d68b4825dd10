#include "solvers/time/step_planner.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

#include "solvers/time/tableau.h"

namespace lobatto {
namespace {

/// Two rows that are closer than this fraction of a step count as one.
constexpr double sliver = 1e-6;

/// A break that is closer than this fraction of the time to the end of a step counts as being at that end.
constexpr double simultaneous = 1e-11;

/// A fixed step is left whole if it integrates the data to this, which takes about eight steps to a period.
constexpr double gross_forcing_error = 0.015;

/// So that three steps of 0.1 end at 0.3.
double as_typed(double time) {
  const std::string text = fmt::format("{:.15g}", time);
  std::from_chars(text.data(), text.data() + text.size(), time);
  return time;
}

}  // namespace

double Schedule::longest_step() const { return tolerance ? max_step.value_or(end / 10) : *step; }

double Schedule::first_step() const {
  return tolerance ? std::min(step.value_or(end / 1000), max_step.value_or(end)) : std::min(*step, end);
}

double Schedule::typical_shift() const {
  return 1 / (own_weight * std::max(first_step(), tolerance ? longest_step() / 5 : 0));
}

StepPlanner::StepPlanner(Schedule schedule, std::vector<std::unique_ptr<Forcing>> forcings)
    : schedule_(std::move(schedule)), forcings_(std::move(forcings)) {
  std::sort(schedule_.stops.begin(), schedule_.stops.end());
}

double StepPlanner::just_before(double time) { return time * (1 - simultaneous); }

double StepPlanner::just_after(double time) {
  return std::max(time * (1 + simultaneous), std::numeric_limits<double>::min());
}

double StepPlanner::next_row(double time) const {
  const auto found = std::upper_bound(schedule_.stops.begin(), schedule_.stops.end(), time * (1 + 1e-12));
  const double stop = found != schedule_.stops.end() && *found < schedule_.end * (1 - 1e-12) ? *found : schedule_.end;
  if (schedule_.tolerance) return stop;
  const double step = *schedule_.step;
  const double multiple = as_typed((std::floor(time / step + sliver) + 1) * step);
  return stop - multiple <= sliver * step ? stop : multiple;
}

bool StepPlanner::jumps_at(double time) const {
  return time > 0 && std::any_of(forcings_.begin(), forcings_.end(), [&](const auto& forcing) {
           return forcing->jumps_within(just_before(time), just_after(time));
         });
}

bool StepPlanner::is_resolved(double time, double length, double tolerance) const {
  if (length < std::max(1e-16 * schedule_.end, 30 * simultaneous * time)) return true;  // data may be singular
  return std::all_of(forcings_.begin(), forcings_.end(), [&](const auto& forcing) {
    return forcing->is_resolved(start_after(time), just_before(time + length), tolerance);
  });
}

double StepPlanner::start_after(double time) const { return std::max(just_after(time), 1e-18 * schedule_.end); }

std::optional<double> StepPlanner::next_break(double time, double horizon) const {
  std::optional<double> first;
  for (const auto& forcing : forcings_) {
    const double to = just_before(first.value_or(horizon));
    if (start_after(time) >= to) break;
    if (const std::optional<double> found = forcing->first_break(start_after(time), to)) first = as_typed(*found);
  }
  return first;
}

StepPlanner::Step StepPlanner::plan(double time, double wanted, double row, bool is_divided) const {
  const double start = start_after(time);
  const double goal = next_break(time, std::min(row, time + 2 * wanted)).value_or(row);

  // A run's error goes as the step's tolerance to the power 2/3, and the data are held to about the same.
  const double tolerance = std::min(0.1 * std::pow(schedule_.tolerance.value_or(1e-3), 2.0 / 3), gross_forcing_error);
  double length = std::min(wanted, goal - time);
  Step step{goal, !is_resolved(time, length, schedule_.tolerance || is_divided ? tolerance : gross_forcing_error)};
  if (step.was_unresolved) do
      length *= 0.7;
    while (!is_resolved(time, length, tolerance));
  for (const auto& forcing : forcings_)
    if (start < just_before(time + length)) {
      const double span = just_before(time + length) - start;
      const double longest = forcing->longest_step(start, start + span);
      if (longest < span * (1 - sliver)) length = longest;
    }

  // Equal steps share a matrix, and leave no sliver before the goal.
  const double count = std::ceil((goal - time) / length - 2 * sliver);
  const bool evens_out = !schedule_.tolerance || goal - time < 1.5 * length;
  if (count > 1) step.end = time + (evens_out ? (goal - time) / count : length);
  return step;
}

}  // namespace lobatto
