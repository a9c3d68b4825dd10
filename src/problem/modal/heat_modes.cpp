#include <algorithm>
#include <optional>
#include <vector>

#include "base/stopwatch.h"
#include "operators/assembly.h"
#include "problem/heat/checks.h"
#include "problem/heat/forms.h"
#include "problem/heat/reports.h"
#include "problem/modal/analyses.h"
#include "problem/modal/modal.h"
#include "problem/modal/modal_case.h"
#include "problem/results/recorder.h"
#include "problem/run_log.h"
#include "solvers/eigen/shifted_preconditioner.h"

namespace lobatto {

void run_heat_modes(Job& job) {
  const Stopwatch clock;
  const Case input = unloaded_case(job.input);
  const HeatModel model = bind_heat_model(input, job.mesh);
  std::optional<HeatState> state;
  Recorder recorder(job, heat_observables(input, model, state));
  if (job.check_only) return;

  const int points = input.quadrature.value;
  const HeatForms forms(model, job.backend);
  const HeatSpaces::Level& finest = forms.spaces().at(input.degree.value);
  const Space& space = finest.dofs->space();
  job.summary.dofs = space.global_count;
  log_unknowns(job.summary);

  const auto level = [&](int degree) { return forms.coarse_matrix(degree, points); };
  const auto capacity = [&](const std::shared_ptr<Dofs>& dofs, double factor) {
    return forms.capacity(dofs, std::min(points, dofs->space().degree + 2), factor);
  };
  ModalProblem problem;
  problem.stiffness_scale = forms.scale();
  problem.equations = {forms.matrix(finest.dofs, points), forms.capacity(finest.dofs, points, 1), nullptr};
  problem.equations.preconditioner = shifted_preconditioner(problem.equations.stiffness, level, capacity, input.solver);
  problem.explain_bad_numbers = [&] { explain_bad_numbers(input, model); };
  problem.record = [&](const Mode& mode) {
    const std::vector<double> shape = mode.shape->download();
    std::vector<double> outflow;
    for (const int node : finest.fixed.nodes) outflow.push_back(mode.residual.empty() ? 0 : -mode.residual[node]);
    state.emplace(HeatState{{&space, shape}, finest.fixed, outflow});
    recorder.record_step(mode.number, {&space, shape, 1, 1.0 * mode.number}, mode.is_last);
  };
  job.summary.seconds.setup += clock.seconds();
  find_modes(job, problem);
  if (input.output.matrix) recorder.record_matrix(Assembler(problem.equations.stiffness).assemble(1 / forms.scale()));
}

}  // namespace lobatto
