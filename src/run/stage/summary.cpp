#include "run/stage/summary.h"

#include <algorithm>
#include <utility>

namespace lobatto {

void record_totals(Summary& summary, const Totals& totals) {
  summary.solver = totals.solver;
  summary.seconds.solve = totals.solve_seconds;
}

void record_result(Summary& summary, const Result& result) {
  record_totals(summary, result.totals);
  summary.seconds.setup += result.setup_seconds;
  summary.eigenvalues = result.eigenvalues;
  summary.frequencies = result.frequencies;
  summary.effective_masses = result.effective_masses;
  summary.fit = result.fit;
}

void record_ending(Summary& summary, const std::optional<Error>& failure) {
  if (!failure) {
    summary.status = RunStatus::converged;
    return;
  }
  summary.status = failure->status() == ExitStatus::interrupted ? RunStatus::interrupted : RunStatus::diverged;
  summary.reports.clear();
  summary.report_times.clear();
}

void forget_answers(Summary& summary) {
  summary.solver = {};
  summary.errors.clear();
  summary.reports.clear();
  summary.report_times.clear();
  summary.mode_reports.clear();
  summary.eigenvalues.clear();
  summary.eigenvalue_errors.clear();
  summary.frequencies.clear();
  summary.seconds.estimate += std::exchange(summary.seconds.solve, 0);
}

AdaptationPass pass_of(const Summary& summary) {
  AdaptationPass pass{summary.degree,  summary.mesh.cells,  summary.dofs,
                      summary.reports, summary.eigenvalues, summary.eigenvalue_errors};
  for (ReportValue& report : pass.reports) report.error.cells = nullptr;
  for (ErrorEstimate& error : pass.eigenvalue_errors) error.cells = nullptr;
  return pass;
}

void add_earlier_stage(Summary& whole, const Summary& stage) {
  whole.seconds.mesh += stage.seconds.mesh;
  whole.seconds.compile += stage.seconds.compile;
  whole.seconds.setup += stage.seconds.setup;
  whole.seconds.solve += stage.seconds.solve;
  whole.seconds.output += stage.seconds.output;
  whole.seconds.estimate += stage.seconds.estimate;
  whole.seconds.total += stage.seconds.total;
  for (const std::string& fallback : stage.fallbacks)
    if (std::ranges::find(whole.fallbacks, fallback) == whole.fallbacks.end()) whole.fallbacks.push_back(fallback);
}

}  // namespace lobatto
