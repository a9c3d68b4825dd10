#include "run/stage/run_observer.h"

#include <algorithm>
#include <utility>

#include "run/stage/log.h"
#include "run/stage/summary.h"

namespace lobatto {

void RunObserver::note_unknowns(std::int64_t count, const std::shared_ptr<const Space>& space) {
  job_->summary.dofs = count;
  log_unknowns(job_->summary);
  recorder_->prepare(space);
}

std::vector<Array<double>> RunObserver::guesses(Dofs& dofs) {
  return handover_->guesses ? std::exchange(handover_->guesses, nullptr)(dofs) : std::vector<Array<double>>();
}

std::optional<State> RunObserver::begin_steps(const Dofs& dofs, State empty_state, Totals& totals) {
  if (job_->folder == nullptr) return std::nullopt;
  checkpoints_.emplace(*job_, *recorder_, dofs.space(), dofs.components());
  std::optional<State> saved = checkpoints_->restore(std::move(empty_state));
  totals = {job_->summary.solver, job_->summary.seconds.solve};
  return saved;
}

bool RunObserver::reads_inner_steps() const { return std::ranges::any_of(job_->input.reports, is_over_time); }

void RunObserver::see_inner_step(const Solution& solution, bool is_at_break) {
  recorder_->record_inner_step(solution);
  estimator_->see_inner_step(solution, is_at_break);
}

void RunObserver::note_eigenvalues(std::span<const double> values) {
  job_->summary.eigenvalues.assign(values.begin(), values.end());
}

std::optional<Error> RunObserver::record_step(const Step& step) {
  record_totals(job_->summary, step.totals);
  std::optional<Error> stop = checkpoints_ ? checkpoints_->save_if_due(step) : std::nullopt;
  if (step.imaginary != nullptr) {
    recorder_->record_frequency(step.number, {step.solution, *step.imaginary}, step.is_last);
  } else {
    recorder_->record_step(step.number, step.solution, step.is_last);
    estimator_->see_step(step.number, step.solution, step.is_last);
  }
  if (handover_->keeps_modes) handover_->modes.push_back(step.solution);
  if (step.is_last && last_solution_ != nullptr) *last_solution_ = step.solution;
  return stop;
}

}  // namespace lobatto
