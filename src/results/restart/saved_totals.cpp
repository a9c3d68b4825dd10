#include "results/restart/saved_totals.h"

namespace lobatto {

void add_totals(const Summary& summary, bool is_last, CheckpointEntries& entries) {
  const auto& solver = summary.solver;
  entries["counts"] = as_bytes<int>({solver.steps, solver.rejected_steps, solver.iterations, solver.newton_iterations});
  entries["totals"] = as_bytes<double>({solver.relative_residual, summary.seconds.solve});
  entries["reason"] = name_of(solver.reason);
  entries["newton residuals"] = as_bytes(solver.newton_residuals);
  if (!is_last) entries["steps remain"] = "";
}

void take_totals(const CheckpointFile& file, Summary& summary) {
  const auto counts = numbers_in<int>(file.entry("counts"));
  const auto totals = numbers_in<double>(file.entry("totals"));
  const std::optional<StopReason> reason = stop_reason_named(file.entry("reason"));
  if (counts.size() != 4 || totals.size() != 2 || !reason)
    throw damaged_checkpoint(file.path(), "its totals are not whole");
  auto& solver = summary.solver;
  solver.steps = counts[0];
  solver.rejected_steps = counts[1];
  solver.iterations = counts[2];
  solver.newton_iterations = counts[3];
  solver.relative_residual = totals[0];
  summary.seconds.solve = totals[1];
  solver.reason = *reason;
  solver.newton_residuals = numbers_in<double>(file.entry("newton residuals"));
}

bool may_be_last_step(const CheckpointFile& file) { return !file.entries().contains("steps remain"); }

}  // namespace lobatto
