#include "estimate/stage_estimator.h"

#include <utility>

#include "base/phase.h"
#include "base/stopwatch.h"
#include "estimate/quick_estimates.h"
#include "model/case/spectral.h"

namespace lobatto {

void StageEstimator::estimate(const Solution& solution, std::vector<Answer> answers, AdjointSolver* adjoint) {
  if (job_->input.accuracy.estimation == Estimation::none || (answers.empty() && !purpose_.needs_whole)) return;
  const Phase phase("Estimate");
  const Stopwatch clock;
  std::erase_if(answers, [](const Answer& answer) { return answer.entry && answer.entry->kind == ReportKind::value; });
  whole_ = {};
  Evidence evidence{job_->input,        job_->mesh, observables_, solution,
                    std::move(answers), whole_,     adjoint,      purpose_.guides_refinement};
  estimate_quickly(evidence);
  job_->summary.seconds.estimate += clock.seconds();
}

void StageEstimator::see_solution(const Solution& solution, AdjointSolver* adjoint) {
  estimate(solution, answers_of(job_->summary, job_->input), adjoint);
}

void StageEstimator::see_step(int number, const Solution& solution, bool is_last) {
  const Case& input = job_->input;
  if (finds_modes(input.analysis))
    estimate(solution, answers_of_mode(job_->summary, input, number - 1), nullptr);
  else if (is_last && input.has_steps)
    see_solution(solution, nullptr);
}

void StageEstimator::end_series(std::string_view /*history*/) {}

}  // namespace lobatto
