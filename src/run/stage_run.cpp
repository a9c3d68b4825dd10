#include "run/stage_run.h"

#include <utility>

#include "analysis/analysis.h"
#include "base/stopwatch.h"
#include "io/staged_summary.h"
#include "run/bind_model.h"
#include "run/run_observer.h"
#include "run/summary.h"

namespace lobatto {

StageRun::StageRun(const CaseStage& stage, const Mesh& mesh, Summary summary, const OutputFolder& folder)
    : summary_(std::move(summary)), job_{.input = stage.input, .mesh = mesh, .summary = summary_, .folder = &folder} {
  const Stopwatch binding;
  model_ = bind_model(stage.input, mesh);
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

void StageRun::restore(Solution solution, const std::string& summary_text) {
  recorder_.reset();
  solution_ = std::move(solution);
  summary_.status = RunStatus::converged;
  take_answers(summary_text, summary_);
}

}  // namespace lobatto
