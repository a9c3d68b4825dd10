#include "problem/heat/analyses.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/stopwatch.h"
#include "problem/heat/checks.h"
#include "problem/heat/run.h"
#include "problem/heat/steady.h"
#include "problem/run_log.h"
#include "problem/run_summary.h"

namespace lobatto {
namespace {

/// The first line of the Error that a coefficient out of its range gives at this state, if one does.
std::string fault_at(const HeatRun& run, const NodalValues& state) {
  try {
    check_all_coefficients(run.job.input, run.model, state);
  } catch (const Error& error) {
    const std::string text = error.what();
    const std::size_t start = text.find("error: ") + std::string_view("error: ").size();
    return text.substr(start, text.find('\n') - start);
  }
  return {};
}

std::string cause_of(const NewtonResult& result) {
  const std::string& reason = result.solve.reason;
  if (reason == "step_size") return "no step was short enough to meet time.tolerance";
  if (reason == "line_search") return "Newton's method found no step that lowers the residual";
  if (reason == "newton_iterations")
    return fmt::format("Newton's method had not converged after {} iterations", result.iterations);
  return reason == "max_iterations" ? "a linear solve had not converged" : "a linear solve broke down";
}

std::string remedy_for(const Case& input, const std::string& reason) {
  const bool is_steady = input.analysis == Analysis::steady;
  if (reason == "max_iterations") return "Try a higher solver.max_iterations, or another solver.preconditioner.";
  if (is_steady)
    return "Try a first guess nearer the answer in solver.initial, or `analysis: transient`: if the temperature runs "
           "away there, no steady state exists.";
  if (!input.time.tolerance) return "Try a shorter time.step, or let time.tolerance choose the steps.";
  return "Look for a temperature that runs away, or a load that is singular, at that time; list sudden changes in "
         "time.stops.";
}

void run_linear_heat(HeatRun& run) {
  Summary& summary = run.job.summary;
  summary.seconds.setup += run.clock.lap();
  const HeatSolution solution = solve_steady_heat(run.job.input, run.spaces);
  record_solve(summary, solution.solve);
  summary.seconds.setup += solution.setup_seconds;
  summary.seconds.solve = solution.solve_seconds;
  if (summary.converged) run.record_steady(solution.temperature, solution.outflow);
  if (solution.matrix) run.recorder.record_matrix(*solution.matrix);
}

}  // namespace

void HeatRun::record_steady(const std::vector<double>& temperature, const std::vector<double>& outflow) const {
  recorder.record(state.emplace(HeatState{space(), level().fixed, temperature, outflow}).values());
}

bool HeatRun::needs_outflow() const {
  const auto is_flow = [](const ReportEntry& entry) { return entry.kind == ReportKind::heat_flow; };
  return !model.fixed.empty() && std::any_of(job.input.reports.begin(), job.input.reports.end(), is_flow);
}

void HeatRun::end_set_up() {
  job.backend.device().synchronize();
  job.mesh.communicator.barrier();
  job.summary.seconds.setup += clock.lap() - (job.backend.compile_seconds() - compiled_before);
}

void HeatRun::explain(const Array<double>& temperature, double time) const {
  const std::vector<double> values = temperature.download();
  explain_bad_numbers(job.input, model, {&space(), values, 1, time});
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

void HeatRun::fail(const NewtonResult& result, const Array<double>& last, const Array<double>* out_of_range,
                   double time) const {
  if (result.solve.reason == "not_finite") explain(out_of_range ? *out_of_range : last, time);
  const Case& input = job.input;
  const bool is_steady = input.analysis == Analysis::steady;
  std::string cause = (is_steady ? "" : fmt::format("at t = {:.6g}, ", time)) + cause_of(result);
  const std::vector<double> values = (out_of_range ? *out_of_range : last).download();
  if (const std::string fault = fault_at(*this, {&space(), values, 1, time}); !fault.empty())
    cause += "; on the way, " + fault;
  job.failure = Error(ExitStatus::not_converged, is_steady ? input.solver_place : input.time.place, cause,
                      remedy_for(input, result.solve.reason));
}

void run_heat(Job& job) {
  const Stopwatch clock;
  const double compiled_before = job.backend.compile_seconds();
  const HeatModel model = bind_heat_model(job.input, job.mesh);
  std::optional<HeatState> state;
  Recorder recorder(job, heat_observables(job.input, model, state));
  if (job.check_only) return;
  HeatRun run{job, model, std::make_shared<HeatSpaces>(model, job.backend), recorder, state, clock, compiled_before};
  job.summary.dofs = run.space().global_count;
  log_unknowns(job.summary);
  if (job.input.analysis == Analysis::transient) return run_transient_heat(run);
  model.varies() || !model.contacts.empty() ? run_nonlinear_heat(run) : run_linear_heat(run);
}

}  // namespace lobatto
