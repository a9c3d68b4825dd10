#include "analysis/modes.h"

#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <utility>

#include "model/fields/solution_blend.h"
#include "operators/vector_updates.h"

namespace lobatto {
namespace {

double entry_of_largest_magnitude(std::span<const double> values, const Communicator& communicator) {
  std::array<double, 2> peaks{};
  for (const double entry : values) peaks = {std::max(peaks[0], entry), std::max(peaks[1], -entry)};
  communicator.reduce(std::span<double>(peaks), MPI_MAX);
  return peaks[0] >= peaks[1] ? peaks[0] : -peaks[1];
}

/// The reactions of a mode: A x - value B x at the constrained nodes, in the user's units.
class ModeReactions {
 public:
  ModeReactions(const ModalProblem& problem, const Form& a, const Form& b) : problem_(&problem), a_(a), b_(b) {}

  SparseVector operator()(const Array<double>& shape, double value) {
    Array<double> forces(shape.device(), shape.size());
    Array<double> others(shape.device(), shape.size());
    a_.apply_to_all_rows(shape, forces);
    b_.apply_to_all_rows(shape, others);
    add_multiple(forces, -value, others);
    return at_constrained_nodes(problem_->dofs(), forces, 1 / problem_->scale());
  }

 private:
  const ModalProblem* problem_;
  Operator<double> a_;
  Operator<double> b_;
};

}  // namespace

Accurate accuracy_of_modes(const Case& input) {
  const bool reads_shapes = !input.reports.empty() || !input.output.samples.empty() || !input.exact.empty();
  return reads_shapes ? Accurate::vectors : Accurate::values;
}

void record_modes(const ModalProblem& problem, const Form& a, const Form& b, Eigenpairs pairs,
                  const std::function<double(double peak)>& factor_for, AnalysisContext& context) {
  context.observer.note_eigenvalues(context.result.eigenvalues);
  std::optional<ModeReactions> reactions;
  if (context.input.has_report(ReportKind::of_physics)) reactions.emplace(problem, a, b);
  for (int i = 0; i < std::ssize(pairs.vectors); ++i) {
    RefinedSolution mode{std::move(pairs.vectors[i])};
    if (reactions) mode.reactions = (*reactions)(mode.x, pairs.values[i]);
    Solution solution = problem.solution(std::move(mode));
    const double factor = factor_for(entry_of_largest_magnitude(solution.values, problem.dofs().communicator()));
    blend(solution, 0, solution, factor);
    solution.time = i + 1;
    context.observer.record_step({.number = i + 1,
                                  .is_last = i + 1 == std::ssize(pairs.vectors),
                                  .solution = solution,
                                  .totals = context.result.totals});
  }
}

}  // namespace lobatto
