#include "analysis/analysis.h"

#include <utility>
#include <variant>

#include "analysis/context.h"
#include "model/systems/adjoint_solver.h"

namespace lobatto {

Result analyse(const Case& input, const Model& model, Backend& backend, Observer& observer) {
  backend.require_fixed_order(input.solver.deterministic);
  AnalysisContext context(input, backend, observer);
  const auto run = [&](const auto& system) {
    const Dofs& dofs = system->dofs();
    const auto space = system->nodal_space();
    // A solid's pressures do not count.
    observer.note_unknowns(dofs.are_displacements() ? space->global_count * dofs.components() : dofs.global_size(),
                           space);
    try {
      context.succeeds([&] { analyse(*system, context); });
    } catch (const BadDiagonal&) {
      system->explain_bad_numbers();
      throw;
    }
  };
  const auto discretized = std::make_shared<AnySystem>(model.discretize(backend));
  std::visit(run, *discretized);
  std::shared_ptr<AdjointSolver>& adjoint = context.result.adjoint;
  if (adjoint) adjoint->keep(discretized);
  if (input.reports.empty() || input.accuracy.estimation == Estimation::none) adjoint.reset();
  return std::move(context.result);
}

}  // namespace lobatto
