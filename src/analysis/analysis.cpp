#include "analysis/analysis.h"

#include <utility>
#include <variant>

#include "analysis/context.h"

namespace lobatto {

Result analyse(const Case& input, const Model& model, Backend& backend, Observer& observer) {
  backend.require_fixed_order(input.solver.deterministic);
  AnalysisContext context(input, backend, observer);
  const auto run = [&](const auto& system) {
    observer.note_unknowns(system->dofs().global_size(), system->nodal_space());
    try {
      context.succeeds([&] { analyse(*system, context); });
    } catch (const BadDiagonal&) {
      system->explain_bad_numbers();
      throw;
    }
  };
  std::visit(run, model.discretize(backend));
  return std::move(context.result);
}

}  // namespace lobatto
