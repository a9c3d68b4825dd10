#include "run/stage_run.h"

#include <utility>

#include "analysis/analysis.h"
#include "base/stopwatch.h"
#include "io/staged_summary.h"
#include "model/given/solved_field.h"
#include "run/bind_model.h"
#include "run/run_observer.h"
#include "run/summary.h"

namespace lobatto {

StageRun::StageRun(const CaseStage& stage, const Mesh& mesh, Summary summary, const OutputFolder& folder)
    : summary_(std::move(summary)), job_{.input = stage.input, .mesh = mesh, .summary = summary_, .folder = &folder} {
  const Stopwatch reading;
  fields_from_runs_.emplace(stage.input, mesh);
  summary_.seconds.setup += reading.seconds();
  bind();
}

/// The case outlives this run, and its fields must not keep pointing at the run's models.
StageRun::~StageRun() {
  for (const TakenField& taken : taken_) taken.field.slot->values = nullptr;
}

void StageRun::take_field(const EarlierField& field, const StageRun& source) {
  check_earlier_field(field, source.model(), job_.input, job_.mesh);
  taken_.push_back({field, &source});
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

void StageRun::bind() {
  const Stopwatch binding;
  recorder_.reset();
  model_ = bind_model(job_.input, job_.mesh);
  recorder_.emplace(job_, model_->observables());
  summary_.seconds.setup += binding.seconds();
}

std::optional<Error> StageRun::solve(Backend& backend, bool keeps_solution) {
  Recorder& recorder = *recorder_;
  RunObserver observer(job_, recorder, keeps_solution ? &solution_ : nullptr);
  Result result = analyse(job_.input, *model_, backend, observer);
  backend.release_scratch();
  record_result(summary_, result);
  try {
    if (result.solution) recorder.record(*result.solution);
  } catch (const NoAnswer& failure) {
    summary_.solver.reason = failure.reason();
    result.failure = failure;
  }
  if (result.failure) recorder.stage_series();
  if (result.matrix) recorder.record_matrix(*result.matrix);
  record_ending(summary_, result.failure);
  recorder_.reset();
  if (result.solution) solution_ = std::move(result.solution);
  if (result.failure) solution_.reset();
  return result.failure;
}

void StageRun::restore(Solution solution, const std::string& summary_text, Backend& backend) {
  recorder_.reset();
  solution_ = std::move(solution);
  model_->complete(*solution_, backend);
  summary_.status = RunStatus::converged;
  take_answers(summary_text, summary_);
}

}  // namespace lobatto
