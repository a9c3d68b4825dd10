#include "problem/heat/analyses.h"

#include "base/stopwatch.h"
#include "problem/heat/reports.h"
#include "problem/heat/steady.h"
#include "problem/results/recorder.h"
#include "problem/run_log.h"
#include "problem/run_summary.h"

namespace lobatto {

void run_heat(Job& job) {
  Stopwatch phase;
  Summary& summary = job.summary;
  const HeatModel model = bind_heat_model(job.input, job.mesh);
  std::optional<HeatState> state;
  Recorder recorder(job, heat_observables(job.input, model, state));
  if (job.check_only) return;
  const Space space = make_space(job.mesh, job.input.degree.value);
  const FixedNodes fixed = fix_nodes(model, space);
  summary.dofs = space.global_count;
  summary.seconds.setup += phase.lap();
  log_unknowns(summary);

  const HeatSolution solution = solve_steady_heat(job.input, model, space, fixed, job.backend);
  record_solve(summary, solution.solve);
  summary.seconds.setup += solution.setup_seconds;
  summary.seconds.solve = solution.solve_seconds;
  state.emplace(HeatState{space, fixed, solution.temperature, solution.outflow});
  if (summary.converged) recorder.record({&space, solution.temperature});
  if (solution.matrix) recorder.record_matrix(*solution.matrix);
}

}  // namespace lobatto
