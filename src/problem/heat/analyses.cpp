#include "problem/heat/analyses.h"

#include <fmt/core.h>

#include <memory>

#include "base/log.h"
#include "base/stopwatch.h"
#include "problem/heat/failures.h"
#include "problem/heat/run.h"
#include "problem/heat/steady.h"
#include "problem/results/absolute_zero.h"
#include "problem/results/extremes/given_jumps.h"
#include "problem/run_log.h"
#include "problem/run_summary.h"

namespace lobatto {
namespace {

void run_linear_heat(HeatRun& run) {
  Summary& summary = run.job.summary;
  summary.seconds.setup += run.clock.lap();
  const HeatSolution solution = solve_steady_heat(run.job.input, run.spaces);
  record_solve(summary, solution.solve);
  record_refinement(summary, solution.refined.corrections);
  summary.seconds.setup += solution.setup_seconds;
  summary.seconds.solve = solution.solve_seconds;
  if (summary.converged) run.record_steady(solution.refined);
  if (solution.matrix) run.recorder.record_matrix(*solution.matrix);
}

/// Modes have no such limits: they have either sign, and no given value but 0.
Observables with_temperature_limits(Observables observables, const Case& input, const HeatModel& model) {
  Field& temperature = observables.fields.front();
  temperature.absolute_zero = model.absolute_zero;
  temperature.given_jumps = std::make_shared<GivenJumps>(
      model.fixed, input.analysis == Analysis::transient ? input.time.initial : std::nullopt);
  return observables;
}

}  // namespace

Array<double> HeatRun::rise_of(const Expression& temperature) const {
  return nodal_values_of(temperature.minus(model.datum), *level().dofs, level().is_split);
}

std::vector<double> HeatRun::temperature_of(const Array<double>& rise) const {
  return Temperatures(model.datum, rise.download()).values;
}

void HeatRun::record_steady(const RefinedHeat& solution) const {
  Temperatures temperatures = solution.temperatures(model.datum);
  if (!keep_above_absolute_zero(*this, temperatures.values)) return;
  recorder.record(state.emplace(HeatState{temperatures.on(space()), level().fixed, solution.outflow}).solution);
}

bool HeatRun::needs_outflow() const { return !model.fixed.empty() && reports_heat_flow(job.input); }

void HeatRun::end_set_up() {
  job.backend.device().synchronize();
  job.mesh.communicator.barrier();
  job.summary.seconds.setup += clock.lap() - (job.backend.compile_seconds() - compiled_before);
}

void HeatRun::note(const NewtonResult& result) const {
  auto& solver = job.summary.solver;
  job.summary.converged = result.solve.converged;
  solver.relative_residual = result.solve.relative_residual;
  solver.reason = result.solve.reason;
  solver.newton_residuals.clear();
  if (!model.is_nonlinear()) return;
  for (const double norm : result.residuals)
    solver.newton_residuals.push_back(norm > 0 ? norm / result.residuals[0] : 0);
}

void run_heat(Job& job) {
  const Stopwatch clock;
  const double compiled_before = job.backend.compile_seconds();
  const HeatModel model = bind_heat_model(job.input, job.mesh);
  std::optional<HeatState> state;
  Recorder recorder(job, with_temperature_limits(heat_observables(job.input, model, state), job.input, model));
  if (job.check_only) return;
  HeatRun run{job, model, std::make_shared<HeatSpaces>(model, job.backend), recorder, state, clock, compiled_before};
  job.summary.dofs = run.space().global_count;
  log_unknowns(job.summary);
  try {
    if (job.input.analysis == Analysis::transient) return run_transient_heat(run);
    model.varies() || !model.contacts.empty() ? run_nonlinear_heat(run) : run_linear_heat(run);
  } catch (const ReportBelowAbsoluteZero& report) {
    log::end_progress();
    recorder.stage_series();
    fail_below_absolute_zero(run, report.what(), report.time);
  }
}

}  // namespace lobatto
