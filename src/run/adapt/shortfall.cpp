#include "run/adapt/shortfall.h"

#include <fmt/ranges.h>

#include <limits>

#include "base/wording.h"
#include "model/case/no_answer.h"
#include "results/digits.h"
#include "run/accuracy/verdict.h"

namespace lobatto {
namespace {

Explanation explain_stall(const Goal& goal) {
  const Answer& answer = goal.answer;
  constexpr double about_round_off = 1e-8;
  if (relative_error(answer) < about_round_off)
    return {"round-off keeps its error from falling further", "Ask for less accuracy."};
  const std::string place = answer.at.empty() ? "" : fmt::format(" at ({:.4g})", fmt::join(answer.at, ", "));
  return {"finer passes have stopped improving it",
          fmt::format("It may be singular{}, as at a sharp corner, a point load or the end of a support. Round the "
                      "corner, spread the load, or report a mean or a value away from there.",
                      place)};
}

Explanation explain_limit(const Goal& goal, const Limit& limit, const Case& input) {
  switch (limit.kind) {
    case Limit::Kind::max_dofs:
      return {fmt::format("a finer pass would have more than the {} of `max_dofs`",
                          counted(input.accuracy.max_dofs.value_or(0), "DoF")),
              "Raise max_dofs, or ask for less accuracy."};
    case Limit::Kind::memory:
      return {"a finer pass would not fit the memory", "Use more nodes or GPUs, or ask for less accuracy."};
    case Limit::Kind::precision:
      return {"its cells are as small as double precision allows", explain_stall(goal).remedy};
    case Limit::Kind::noise:
      return {"finer passes have made it worse, since tiny cells magnify round-off and the error of the solver",
              "Lower solver.rtol, or ask for less accuracy."};
    case Limit::Kind::failure:
      return {"a finer pass has failed: " + limit.cause, "Mend that, or ask for less accuracy."};
    default: return explain_stall(goal);
  }
}

Explanation explain_miss(const Goal& goal, const Track& track, const Limit& limit, const StageRun& run) {
  const ErrorEstimate& error = *goal.answer.error;
  const ErrorSource source = error.largest_source();
  if (source == ErrorSource::facets || source == ErrorSource::solver)
    return {source == ErrorSource::facets ? "most of that comes from the shape of the mesh's walls"
                                          : "most of that comes from the solver's tolerance",
            remedy_for(goal.answer, run.mesh())};
  if (source == ErrorSource::steps && limit.kind != Limit::Kind::failure)
    return {"shorter steps have stopped improving it",
            "Report what depends less on the exact times, such as a mean or an extreme, or ask for less accuracy."};
  return track.has_stalled() ? explain_stall(goal) : explain_limit(goal, limit, run.input());
}

}  // namespace

std::string describe_goal(const Goal& goal) {
  const ErrorEstimate& error = *goal.answer.error;
  if (goal.own_error)
    return fmt::format("the relative error in the energy norm is {}", error_text(error.total().front()));
  if (error.singularity) return goal.answer.name + " is singular";
  if (!error.exists()) return fmt::format("{} is {:.8g}", goal.answer.name, fmt::join(goal.answer.values, ", "));
  return fmt::format("{} is {}", goal.answer.name, text_of(goal.answer));
}

std::optional<Error> shortfall_of(const StageRun& run, std::size_t stage, const Progress& progress,
                                  const Limit& limit) {
  const Goal* worst = nullptr;
  double largest = 0;
  for (const Goal& goal : progress.goals()) {
    const ErrorEstimate& error = *goal.answer.error;
    if (goal.stage != stage || error.singularity) continue;
    const bool is_in_doubt = limit.kind != Limit::Kind::none && !error.exists();
    const double miss = is_in_doubt ? std::numeric_limits<double>::infinity() : goal.miss();
    if (miss <= largest) continue;
    largest = miss;
    worst = &goal;
  }
  // A finer pass that has no answer casts doubt even on goals that seem to be met.
  if (worst == nullptr || (largest <= 1 && limit.kind != Limit::Kind::failure)) return std::nullopt;
  const Explanation why = largest <= 1 || !worst->answer.error->exists()
                              ? explain_limit(*worst, limit, run.input())
                              : explain_miss(*worst, progress.track_of(*worst), limit, run);
  return Error(ExitStatus::not_converged, run.input().accuracy.place,
               fmt::format("the accuracy of {:g} has not been reached: {}, and {}", worst->wanted,
                           describe_goal(*worst), why.cause),
               why.remedy + " The results of the best pass have been written.");
}

}  // namespace lobatto
