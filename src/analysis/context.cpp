#include "analysis/context.h"

#include <utility>

#include "operators/assembly.h"

namespace lobatto {

double AnalysisContext::lap() {
  const double compiled_before = std::exchange(compiled_, backend_->compile_seconds());
  return clock_.lap() - (compiled_ - compiled_before);
}

void AnalysisContext::end_set_up() {
  backend_->device().synchronize();
  backend_->communicator().barrier();
  result.setup_seconds += lap();
}

void AnalysisContext::count(const SolveResult& solve) {
  SolverTotals& totals = solver_totals();
  totals.iterations += solve.iterations;
  totals.relative_residual = solve.relative_residual;
  totals.reason = solve.reason;
}

void AnalysisContext::note_preconditioner(const PreconditionerUsed& used) {
  solver_totals().preconditioner = used.name;
  solver_totals().factorised_degree = used.factorised_degree;
}

void AnalysisContext::note_ending(const NewtonResult& newton, bool is_linear) {
  SolverTotals& totals = solver_totals();
  totals.relative_residual = newton.solve.relative_residual;
  totals.reason = newton.solve.reason;
  totals.newton_residuals.clear();
  if (is_linear) return;
  for (const double norm : newton.residuals)
    totals.newton_residuals.push_back(norm > 0 ? norm / newton.residuals.front() : 0);
}

void AnalysisContext::count_refinement(const SolveResult& corrections) {
  SolverTotals& totals = solver_totals();
  totals.refinement_iterations += corrections.iterations;
  if (corrections.converged) return;
  totals.relative_residual = corrections.relative_residual;
  totals.reason = corrections.reason;
}

void AnalysisContext::keep_matrix(const Form& form, const System& system) {
  if (input.output.matrix) result.matrix = Assembler(form).assemble(1 / system.scale());
}

bool AnalysisContext::succeeds(const std::function<void()>& work) {
  try {
    work();
  } catch (const NoAnswer& failure) {
    solver_totals().reason = failure.reason();
    result.failure = failure;
  }
  return !result.failure;
}

}  // namespace lobatto
