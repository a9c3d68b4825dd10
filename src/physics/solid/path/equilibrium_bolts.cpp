// The tightening of bolts, with which a path starts.
#include <fmt/ranges.h>

#include <algorithm>

#include "base/log.h"
#include "model/case/no_answer.h"
#include "physics/solid/connections/connections.h"
#include "physics/solid/path/equilibrium.h"
#include "solvers/load_steps.h"

namespace lobatto {

void Equilibrium::tighten_bolts() {
  for (LoadSteps steps(1); !steps.is_done();) {
    loads_.set_tightening(steps.next());
    const NewtonResult result = attempt(reached_);
    const auto finds_fault = [this](const auto& term) { return term->examine(attempted_).has_value(); };
    if (result.solve.converged && std::ranges::none_of(terms_, finds_fault)) {
      log::line("bolts", fmt::format("at {:.6g} of their preload: {} linear iterations; Newton's residuals {:.1e}",
                                     steps.next(), result.solve.iterations, fmt::join(result.residuals, " ")));
      accept();
      steps.accept(/*was_easy=*/true);
      continue;
    }
    reject();
    if (steps.is_very_short())
      throw NoAnswer(result.solve.converged ? StopReason::unstable : result.solve.reason,
                     model_->connections->bolts.front().place,
                     {fmt::format("the bolts cannot be tightened beyond {:.4g} of their preload", steps.reached()),
                      "Check that each bolt clamps something, so that its head and its nut are in contact or tied, and "
                      "that it can bear its preload."});
    log::line("cut back", fmt::format("the bolts find no equilibrium at {:.6g} of their preload", steps.next()));
    steps.cut_back();
  }
  loads_.set_tightening(0);
  bolt_locks_.close();
  solver_.operator_changed();
  solver_.refresh();
}

}  // namespace lobatto
