#include "analysis/stepping.h"

#include <utility>

#include "base/log.h"

namespace lobatto {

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
