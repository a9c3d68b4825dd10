#include "analysis/stepping.h"

#include <fmt/core.h>

#include <utility>

#include "base/log.h"

namespace lobatto {

StepPlanner planner_for(const TimeSettings& time, std::vector<std::unique_ptr<Forcing>> forcings) {
  if (time.step && !time.tolerance && time.end / *time.step > 1e9)
    throw input_error(time.place,
                      fmt::format("time.step would take {:.2g} steps to reach time.end", time.end / *time.step),
                      "Use a longer step, or let time.tolerance choose the steps.");
  return {schedule_of(time), std::move(forcings)};
}

void require_before_end(double saved, const TimeSettings& time) {
  if (saved > time.end)
    throw input_error(time.place, fmt::format("the checkpoint is at t = {:g}, which is after time.end", saved),
                      "Give a later end, or start afresh with --overwrite in place of --restart.");
}

void take_steps(Stepping& stepping, const System& system, State empty_state, AnalysisContext& context) {
  Totals& totals = context.result.totals;
  Observer& observer = context.observer;
  const auto record = [&] {
    const int number = totals.solver.steps;
    const bool is_last = stepping.is_done();
    const Solution solution = stepping.solution(observer.reads_step(number, is_last));
    context.end_solve();
    context.result.failure =
        observer.record_step({number, is_last, solution, totals, [&] { return stepping.state(); }});
    return !is_last && !context.result.failure;
  };

  context.succeeds([&] {
    stepping.start(observer.begin_steps(system.dofs(), std::move(empty_state), totals));
    context.end_set_up();
    while (record()) {
      context.lap();
      const bool has_advanced = context.succeeds([&] { stepping.advance(); });
      context.end_solve();
      if (!has_advanced) return;
    }
  });
  log::end_progress();
}

}  // namespace lobatto
