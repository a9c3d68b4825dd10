#include "run/accuracy/passes.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/log.h"
#include "run/accuracy/extrapolation.h"
#include "run/accuracy/finer_solves.h"
#include "run/accuracy/room.h"
#include "run/accuracy/verdict.h"
#include "run/stage/degree.h"
#include "run/stage/summary.h"

namespace lobatto {
namespace {

/// The unknowns of a case that names no degree grow by no more than this factor.
constexpr double most_growth_by_default = 11;

/// An answer that is not within the default accuracy, and that a higher degree would improve.
std::optional<Answer> answer_to_improve(StageRun& run) {
  Summary& summary = run.summary();
  std::vector<Answer> answers = (summary.is_per_frequency ? listed_answers_of : answers_of)(summary, run.input());
  std::erase_if(answers, [](const Answer& answer) {
    const double whole = relative_error(answer);
    return whole <= default_accuracy || reducible_error(answer) < whole / 3 ||
           follows_kinks(answer.values, *answer.error);
  });
  if (answers.empty()) return std::nullopt;
  return std::ranges::max(answers, {}, reducible_error);
}

bool may_raise_degree(StageRun& run, Backend& backend) {
  const Mesh& mesh = run.job().mesh;
  const int degree = run.input().degree.value;
  const double growth = growth_with_degree(mesh, degree, degree + 1);
  const std::optional<std::int64_t> most_dofs = run.input().accuracy.max_dofs;
  return degree < highest_degree(mesh) &&
         growth_with_degree(mesh, first_degree, degree + 1) <= most_growth_by_default &&
         (!most_dofs || growth * static_cast<double>(run.summary().dofs) <= static_cast<double>(*most_dofs)) &&
         growth <= room_to_grow(backend, run.summary().dofs);
}

}  // namespace

std::optional<Error> solve_in_passes(std::deque<StageRun>& stages, std::size_t index, Backend& backend) {
  StageRun& run = stages[index];
  Summary& summary = run.summary();
  for (;;) {
    if (std::optional<Error> failure = run.solve(backend, /*keeps_solution=*/index + 1 < stages.size()))
      return run.finish(std::move(failure));
    const bool higher_degree_helps = estimate_by_finer_solves(stages, index, backend);
    correct_by_earlier_passes(summary, run.input(), run.mesh());
    run.complete_estimates();
    const std::optional<Answer> worst = run.input().accuracy.chooses_degree ? answer_to_improve(run) : std::nullopt;
    const bool goes_on = worst && higher_degree_helps && may_raise_degree(run, backend);
    if (!goes_on && higher_degree_helps && run.input().accuracy.chooses_degree &&
        lacks_correct_digit(summary, run.input())) {
      confirm_by_finer_solves(stages, index, backend);
      run.complete_estimates();
    }
    if (goes_on || !summary.adaptation.empty()) summary.adaptation.push_back(pass_of(summary));
    if (!goes_on) break;
    log::line("degree", fmt::format("{} is {}, which is not within 1%", worst->name, text_of(*worst)));
    run.set_degree(summary.degree + 1);
    // The checkpoint of the last pass is of no use to the next.
    run.job().restart = false;
    run.job().overwrite = true;
  }
  if (std::optional<Error> failure = run.finish(std::nullopt)) return failure;
  for (const Answer& answer : answers_of(summary, run.input()))  // for the place, if a finer solve alone saw the error
    if (!answer.error->cells) answer.error->cells = run.whole_error().cells;
  return judge_answers(summary, run.input(), run.job().mesh);
}

}  // namespace lobatto
