#include "estimate/stage_estimator.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/phase.h"
#include "base/stopwatch.h"
#include "estimate/history_errors.h"
#include "estimate/quick_estimates.h"
#include "estimate/sizes.h"
#include "model/case/spectral.h"
#include "results/running_extremes.h"

namespace lobatto {
namespace {

double amplitude_of(const Solution& solution, const Mesh& mesh) {
  double largest = 0;
  for (const double value : solution.values) largest = std::max(largest, std::abs(value));
  return mesh.communicator.max(largest);
}

double energy_error_in(const ErrorEstimate& whole) { return whole.exists() ? whole[ErrorSource::space].front() : 0; }

}  // namespace

ErrorEstimate StageEstimator::estimate(const Solution& solution, std::vector<Answer> answers, AdjointSolver* adjoint) {
  if (job_->input.accuracy.estimation == Estimation::none) return {};
  const Phase phase("Estimate");
  const Stopwatch clock;
  std::erase_if(answers, [](const Answer& answer) { return answer.entry && answer.entry->kind == ReportKind::value; });
  ErrorEstimate whole;
  Evidence evidence{job_->input,        job_->mesh, observables_, solution,
                    std::move(answers), whole,      adjoint,      purpose_.guides_refinement};
  evidence.vertices = vertices_of_modes_;
  estimate_quickly(evidence);
  if (finds_modes(job_->input.analysis)) vertices_of_modes_ = evidence.vertices;
  if (purpose_.guides_refinement && evidence.cell_errors) cell_errors_.push_back(evidence.cell_errors);
  job_->summary.seconds.estimate += clock.seconds();
  return whole;
}

void StageEstimator::see_solution(const Solution& solution, AdjointSolver* adjoint) {
  std::vector<Answer> answers = answers_of(job_->summary, job_->input);
  if (!answers.empty() || purpose_.needs_whole) whole_ = estimate(solution, std::move(answers), adjoint);
}

void StageEstimator::see_step(int number, const Solution& solution, bool is_last) {
  const Case& input = job_->input;
  moments_.push_back({solution.time, /*is_at_break=*/solution.load_time < solution.time});
  if (finds_modes(input.analysis))
    whole_ = estimate(solution, answers_of_mode(job_->summary, input, number - 1), nullptr);
  else if (input.has_steps && is_last)
    see_last_step(solution);
  else if (input.has_steps && number > 0 && !input.reports.empty() && input.accuracy.estimation != Estimation::none)
    keep_if_needed(solution);
}

void StageEstimator::see_inner_step(const Solution& solution, bool is_at_break) {
  moments_.push_back({solution.time, is_at_break});
  if (job_->input.accuracy.estimation != Estimation::none) keep_if_needed(solution);
}

void StageEstimator::keep_if_needed(const Solution& solution) {
  std::shared_ptr<const Solution> copy;
  const auto keep = [&] { return copy ? copy : copy = std::make_shared<Solution>(solution); };
  for (const auto& [name, time] : job_->summary.report_times)
    if (time == solution.time) at_extremes_[name] = keep();
  if (!vibrates(job_->input)) return;
  if (const double amplitude = amplitude_of(solution, job_->mesh); amplitude > 1.5 * widest_amplitude_) {
    widest_amplitude_ = amplitude;
    widest_swing_ = keep();
  }
}

/// An extreme that came before the run was restarted has been judged by the last solution, which may have died away
/// since. Its error grows in proportion, but to no more than that of a gradient.
void StageEstimator::scale_to_lost_extreme(const Answer& answer) const {
  if (!is_over_time(*answer.entry) || !answer.error->exists() || job_->summary.report_times[answer.entry->name] == 0)
    return;
  const double extreme = std::abs(answer.values.front());
  const double last = std::abs(job_->passing_values.at(answer.entry->name).back());
  double& error = (*answer.error)[ErrorSource::space].front();
  if (extreme > last)
    error = std::max(error, std::fmin(error * extreme / last, std::sqrt(energy_error_in(whole_)) * extreme));
}

/// An extreme may be that of a body at rest, as at the start. It is then judged against what the field has become.
void StageEstimator::widen_scale(const Answer& answer, const Solution& last) const {
  double& scale = answer.error->scale;
  scale = std::max(scale, sampled_scale(find_field(observables_.fields, answer.entry->field), last));
  for (const double value : job_->passing_values.at(answer.entry->name)) scale = std::max(scale, std::abs(value) / 2);
}

void StageEstimator::see_last_step(const Solution& solution) {
  std::vector<Answer> answers = answers_of(job_->summary, job_->input);
  if (answers.empty() && !purpose_.needs_whole) return;
  std::erase_if(at_extremes_,
                [&](const auto& kept) { return job_->summary.report_times[kept.first] == solution.time; });
  std::map<double, std::vector<Answer>> earlier;  // by their time
  std::erase_if(answers, [&](const Answer& answer) {
    const auto kept = at_extremes_.find(answer.entry->name);
    if (kept != at_extremes_.end()) earlier[kept->second->time].push_back(answer);
    return kept != at_extremes_.end();
  });
  for (const auto& [time, extremes] : earlier) estimate(*at_extremes_[extremes.front().entry->name], extremes, nullptr);
  at_extremes_.clear();

  whole_ = estimate(solution, answers, nullptr);
  for (const Answer& answer : answers) scale_to_lost_extreme(answer);
  for (const Answer& answer : answers_of(job_->summary, job_->input))
    if (is_over_time(*answer.entry)) widen_scale(answer, solution);
  const bool is_near_rest = widest_swing_ && amplitude_of(solution, job_->mesh) < widest_amplitude_ / 2;
  energy_error_ = energy_error_in(is_near_rest ? estimate(*widest_swing_, {}, nullptr) : whole_);
  widest_swing_.reset();
}

/// The history has the extreme so far. That stands in for the values of the steps before a restart.
double StageEstimator::step_error_over_time(const ReportEntry& entry, const History& history) const {
  const double sign = entry.kind == ReportKind::max ? 1 : -1;
  std::vector<double> times, values, breaks;
  const auto add = [&](Moment moment, double value) {
    // Of the two sides of a jump, the one that is nearer to the extreme counts.
    const bool is_simultaneous = !times.empty() && moment.time <= times.back() * (1 + 1e-9);
    if (is_simultaneous) {
      values.back() = sign * std::max(sign * values.back(), sign * value);
    } else {
      times.push_back(moment.time);
      values.push_back(value);
    }
    if (is_simultaneous || moment.is_at_break) breaks.push_back(times.back());
  };
  for (std::size_t row = 0; row < history.times.size() && history.times[row] < moments_.front().time * (1 - 1e-9);
       ++row)
    add({history.times[row], /*is_at_break=*/false}, history.values[row]);
  const std::vector<double>& passing = job_->passing_values.at(entry.name);
  for (std::size_t i = 0; i < moments_.size(); ++i) add(moments_[i], passing.at(i));
  return step_error_of_extreme({times, values}, breaks, sign, job_->input);
}

void StageEstimator::end_series(std::string_view history) {
  const Case& input = job_->input;
  if (input.reports.empty() || input.accuracy.estimation == Estimation::none) return;
  const std::vector<std::vector<double>> columns = columns_of_history(history);
  // With two iterations, the one load step has been elastic.
  const bool is_one_elastic_step = !input.study.has_time && job_->summary.solver.newton_iterations <= 2;
  const bool steps_matter = input.analysis == Analysis::transient || (depends_on_path(input) && !is_one_elastic_step);
  std::size_t column = 1;
  for (const Answer& answer : answers_of(job_->summary, input)) {
    ErrorEstimate& error = *answer.error;
    const std::size_t first = std::exchange(column, column + answer.values.size());
    const bool is_extreme = is_over_time(*answer.entry);
    if (!error.exists() || !(steps_matter || is_extreme)) continue;
    for (std::size_t entry = 0; entry < answer.values.size(); ++entry) {
      const History own{columns.front(), columns.at(first + entry)};
      const PathErrors path = is_extreme ? PathErrors{step_error_over_time(*answer.entry, own)}
                                         : path_errors(own, input, std::min(energy_error_, 1.0));
      error[ErrorSource::steps].push_back(path.of_steps);
      error[ErrorSource::space][entry] += path.of_rates;
      // A value that has died away, or swings through 0, is judged against what it has been.
      error.scale = std::max(error.scale, own.typical_size());
    }
  }
}

}  // namespace lobatto
