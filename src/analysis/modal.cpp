// The modal analysis: the lowest eigenpairs of K x = lambda M x.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "analysis/context.h"
#include "analysis/failures.h"
#include "base/log.h"
#include "base/wording.h"
#include "operators/vector_updates.h"

namespace lobatto {
namespace {

/// The sign, 1 or -1, that makes the entry of largest magnitude positive.
double sign_of_peak(const Array<double>& shape, const Communicator& communicator) {
  std::array<double, 2> peaks{};
  for (const double entry : shape.download()) peaks = {std::max(peaks[0], entry), std::max(peaks[1], -entry)};
  communicator.reduce(std::span<double>(peaks), MPI_MAX);
  return peaks[0] >= peaks[1] ? 1 : -1;
}

void check_mode_count(const Located<int>& wanted, std::size_t found) {
  if (found == 0)
    throw input_error(wanted.place, "every unknown is held, so there are no modes",
                      "Hold less of the body, or use a finer mesh or a higher degree.");
  if (static_cast<int>(found) < wanted.value)
    log::notice(fmt::format("modes.count is {}, but this mesh and degree have only {}", wanted.value,
                            counted(static_cast<int>(found), "mode")));
}

/// The residual of a mode far above the others is lost in their rounding, however long the eigensolver runs.
std::optional<Explanation> too_wide_a_spectrum(std::span<const double> values) {
  constexpr double widest = 1e9;
  const auto lowest = std::upper_bound(values.begin(), values.end(), 0.0);
  if (lowest == values.end()) return std::nullopt;
  const auto beyond = std::upper_bound(lowest, values.end(), widest * *lowest);
  if (beyond == values.end()) return std::nullopt;
  const auto within = beyond - values.begin();
  return Explanation{
      fmt::format("the modes did not converge: the eigenvalue of mode {} is about {:.0e} times that of mode {}, "
                  "which is too far apart for double precision",
                  within + 1, *beyond / *lowest, lowest - values.begin() + 1),
      fmt::format("Set modes.count to {}. For the higher modes, lessen the contrast in mass or stiffness: give a "
                  "nearly massless body its true density.",
                  within)};
}

/// The reactions of a mode: K x - lambda M x at the constrained nodes, in the user's units.
class ModeReactions {
 public:
  ModeReactions(const ModalProblem& problem, const Eigenproblem& equations)
      : problem_(&problem), stiffness_(equations.stiffness), mass_(equations.mass) {}

  SparseVector operator()(const Array<double>& shape, double eigenvalue) {
    Array<double> forces(shape.device(), shape.size());
    Array<double> inertia(shape.device(), shape.size());
    stiffness_.apply_to_all_rows(shape, forces);
    mass_.apply_to_all_rows(shape, inertia);
    blend(forces, -eigenvalue / problem_->mass_scale(), inertia, 1 / problem_->scale());
    return at_constrained_nodes(problem_->dofs(), forces);
  }

 private:
  const ModalProblem* problem_;
  Operator<double> stiffness_;
  Operator<double> mass_;
};

/// Scales each shape to unit mass in the user's units.
void record_modes(const ModalProblem& problem, const Eigenproblem& equations, std::vector<Array<double>> shapes,
                  AnalysisContext& context) {
  std::optional<ModeReactions> reactions;
  if (context.input.has_report(ReportKind::of_physics)) reactions.emplace(problem, equations);
  for (int i = 0; i < std::ssize(shapes); ++i) {
    RefinedSolution mode{std::move(shapes[i])};
    rescale(mode.x, sign_of_peak(mode.x, problem.dofs().communicator()) * std::sqrt(problem.mass_scale()));
    if (reactions) mode.reactions = (*reactions)(mode.x, context.result.eigenvalues[i]);
    Solution solution = problem.solution(std::move(mode));
    solution.time = i + 1;
    context.observer.record_step({.number = i + 1,
                                  .is_last = i + 1 == std::ssize(shapes),
                                  .solution = solution,
                                  .totals = context.result.totals});
  }
}

}  // namespace

void analyse(ModalProblem& problem, AnalysisContext& context) {
  const Case& input = context.input;
  Result& result = context.result;
  const Eigenproblem equations = problem.equations();
  context.end_set_up();

  const Stopwatch clock;
  const bool reads_shapes = !input.reports.empty() || !input.output.samples.empty() || !input.exact.empty();
  Eigenpairs pairs = lowest_eigenpairs(equations, input.mode_count.value, input.solver,
                                       reads_shapes ? Accurate::vectors : Accurate::values);
  context.count(pairs.solve);
  context.note_preconditioner(pairs.preconditioner);
  result.totals.solve_seconds = clock.seconds() - pairs.setup_seconds;
  result.setup_seconds += context.lap() - result.totals.solve_seconds;

  context.succeeds([&] {
    if (!pairs.solve.converged) {
      const std::optional<Explanation> spread = too_wide_a_spectrum(pairs.values);
      throw spread ? NoAnswer(pairs.solve.reason, input.mode_count.place, *spread)
                   : linear_failure(input, context.solver_totals(), problem);
    }
    check_mode_count(input.mode_count, pairs.values.size());
    log::info("  mode        eigenvalue         frequency");
    for (const double value : pairs.values) {
      result.eigenvalues.push_back(value * (problem.mass_scale() / problem.scale()));
      result.frequencies.push_back(std::sqrt(result.eigenvalues.back()) / (2 * std::numbers::pi));
      log::info(fmt::format("{:6} {:17.10g} {:17.10g}", result.eigenvalues.size(), result.eigenvalues.back(),
                            result.frequencies.back()));
    }
    record_modes(problem, equations, std::move(pairs.vectors), context);
  });
  context.keep_matrix(equations.stiffness, problem);
}

}  // namespace lobatto
