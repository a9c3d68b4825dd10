#include "run/stage/stage_run.h"

#include <algorithm>
#include <utility>

#include "analysis/analysis.h"
#include "base/stopwatch.h"
#include "estimate/propagation.h"
#include "io/staged_summary.h"
#include "model/given/solved_field.h"
#include "results/answers.h"
#include "run/stage/bind_model.h"
#include "run/stage/degree.h"
#include "run/stage/run_observer.h"
#include "run/stage/summary.h"

namespace lobatto {

StageRun::StageRun(CaseStage stage, const Mesh& mesh, Summary summary, const OutputFolder* folder)
    : stage_(std::move(stage)),
      summary_(std::move(summary)),
      job_{.input = stage_.input, .mesh = mesh, .summary = summary_, .folder = folder} {
  const Stopwatch reading;
  fields_from_runs_.emplace(stage_.input, mesh);
  summary_.seconds.setup += reading.seconds();
  bind();
}

/// The case outlives this run, and its fields must not keep pointing at the run's models.
StageRun::~StageRun() {
  for (const TakenField& taken : taken_) taken.field.slot->values = nullptr;
}

void StageRun::take_field(const EarlierField& field, StageRun& source) {
  check_earlier_field(field, source.model(), job_.input, job_.mesh);
  taken_.push_back({field, &source});
  source.purpose_.needs_whole = true;
}

void StageRun::receive_fields() {
  if (taken_.empty()) return;
  const Stopwatch clock;
  for (const auto& [field, source] : taken_) {
    const Observables observables = source->model().observables();
    const std::shared_ptr<const Solution> solution(std::shared_ptr<void>(), &source->solution_.value());  // not owned
    field.slot->values =
        std::make_shared<SolvedField>(find_field(observables.fields, {field.slot->name, field.place}), solution);
  }
  summary_.seconds.setup += clock.seconds();
  bind();
}

void StageRun::receive_reports(StageRun& earlier) {
  for (ReportValue& wanted : job_.earlier_reports)
    for (ReportValue& report : earlier.summary_.reports) {
      if (report.name != wanted.name) continue;
      report.labels = wanted.labels;  // a stage that has been restored lacks them
      wanted = report;
    }
}

void StageRun::bind() {
  const Stopwatch binding;
  recorder_.reset();
  model_ = bind_model(job_.input, job_.mesh);
  recorder_.emplace(job_, model_->observables());
  summary_.seconds.setup += binding.seconds();
}

std::optional<Error> StageRun::solve(Backend& backend, bool keeps_solution) {
  StageEstimator estimator(job_, model_->observables(), purpose_);
  RunObserver observer(job_, *recorder_, estimator, handover_, keeps_solution ? &solution_ : nullptr);
  Result result = analyse(job_.input, *model_, backend, observer);
  record_result(summary_, result);
  matrix_ = std::move(result.matrix);
  has_one_solution_ = result.solution.has_value();
  if (has_one_solution_) solution_ = std::move(result.solution);
  try {
    if (has_one_solution_) {
      recorder_->record(*solution_);
      estimator.see_solution(*solution_, result.adjoint.get());
    } else if (!result.failure && job_.input.has_steps) {
      estimator.end_series(recorder_->progress().history);
    }
  } catch (const NoAnswer& failure) {
    summary_.solver.reason = failure.reason();
    result.failure = failure;
  }
  result.adjoint.reset();
  backend.release_scratch();
  whole_error_ = estimator.whole();
  handover_.cell_errors = estimator.cell_errors();
  return result.failure;
}

/// A field's values have about the error of the energy, and its gradient the root of that. Reports average the latter,
/// which leaves far less.
double StageRun::inherited_error() const {
  double largest = 0;
  for (const TakenField& taken : taken_)
    if (const ErrorEstimate& error = taken.source->whole_error_; error.exists())
      largest = std::max(largest, error.total().front() + taken.source->inherited_error());
  return largest;
}

void StageRun::complete_estimates() {
  add_solver_errors(summary_, job_.input);
  add_inherited_errors(summary_, job_.input, inherited_error());
  propagate_to_derived_reports(summary_, job_.input, job_.earlier_reports, job_.input.time.end);
}

void StageRun::set_degree(int degree) {
  recorder_->discard();
  recorder_.reset();
  solution_.reset();
  model_.reset();
  stage_.input = at_degree(std::move(stage_.input), degree);
  forget_answers(summary_);
  summary_.degree = degree;
  bind();
}

std::optional<Error> StageRun::finish(std::optional<Error> failure) {
  try {
    if (!failure) log_answers(summary_, job_.input);  // before the files, so that a full disk does not lose them
    if (!failure && has_one_solution_) recorder_->write(*solution_);
  } catch (const NoAnswer& refusal) {
    summary_.solver.reason = refusal.reason();
    failure = refusal;
  }
  if (failure || !has_one_solution_) {
    const Stopwatch clock;
    recorder_->stage_series();
    summary_.seconds.output += clock.seconds();
  }
  if (matrix_) recorder_->record_matrix(*std::exchange(matrix_, std::nullopt));
  record_ending(summary_, failure);
  recorder_.reset();
  if (failure) solution_.reset();
  return failure;
}

void StageRun::restore(Solution solution, const std::string& summary_text, Backend& backend) {
  if (solution.space->degree != job_.input.degree.value) set_degree(solution.space->degree);
  recorder_.reset();
  solution_ = std::move(solution);
  model_->complete(*solution_, backend);
  summary_.status = RunStatus::converged;
  take_answers(summary_text, summary_);
}

}  // namespace lobatto
