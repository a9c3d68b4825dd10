// The modal analysis: the lowest eigenpairs of K x = lambda M x, about the unloaded body or a loaded one.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "analysis/failures.h"
#include "analysis/loaded_body.h"
#include "analysis/modes.h"
#include "base/log.h"
#include "base/wording.h"
#include "operators/links.h"
#include "solvers/eigen/definiteness.h"
#include "solvers/eigen/guessed_start.h"

namespace lobatto {
namespace {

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

/// [mode][axis]: the square of each mode's share in a unit translation of the whole body.
std::vector<std::vector<double>> effective_masses(const ModalProblem& problem, Operator<double>& mass,
                                                  std::span<const Array<double>> shapes) {
  const Dofs& dofs = problem.dofs();
  const Mesh& mesh = *dofs.space().mesh;
  std::vector<std::vector<double>> masses(shapes.size(), std::vector<double>(mesh.dimension));
  Array<double> inertia(dofs.device(), dofs.size());
  // A body of revolution has no translation along its radius.
  for (int axis = mesh.is_axisymmetric ? 1 : 0; axis < mesh.dimension; ++axis) {
    std::vector<double> translation(dofs.size());
    for (Index entry = axis; entry < dofs.size(); entry += dofs.components()) translation[entry] = 1;
    Array<double> unknowns(dofs.device(), translation);
    values_to_unknowns(dofs, unknowns);
    mass.apply(unknowns, inertia);
    for (std::size_t i = 0; i < shapes.size(); ++i)
      masses[i][axis] = std::pow(dofs.dot(shapes[i], inertia), 2) / problem.mass_scale();
  }
  return masses;
}

/// `check` may refuse the modes that have converged.
void find_modes(const ModalProblem& problem, const Eigenproblem& equations, AnalysisContext& context,
                const std::function<void(const Eigenpairs&)>& check) {
  const Case& input = context.input;
  Result& result = context.result;
  std::optional<Operator<double>> mass;  // it shares the eigensolver's stored data, and keeps them
  if (problem.dofs().are_displacements()) mass.emplace(equations.mass);
  std::vector<Array<double>> guesses = context.observer.guesses(problem.dofs());
  context.end_set_up();

  const Stopwatch clock;
  Eigenpairs pairs =
      lowest_eigenpairs(equations, input.mode_count.value, input.solver, accuracy_of_modes(input), std::move(guesses));
  context.count(pairs.solve);
  context.note_preconditioner(pairs.preconditioner);
  const double seconds = clock.seconds() - pairs.setup_seconds;
  result.totals.solve_seconds += seconds;
  result.setup_seconds += context.lap() - seconds;

  if (!pairs.solve.converged) {
    const std::optional<Explanation> spread = too_wide_a_spectrum(pairs.values);
    throw spread ? NoAnswer(pairs.solve.reason, input.mode_count.place, *spread)
                 : linear_failure(input, context.solver_totals(), problem);
  }
  check_mode_count(input.mode_count, pairs.values.size());
  if (check) check(pairs);
  for (const double value : pairs.values) {
    result.eigenvalues.push_back(value * (problem.mass_scale() / problem.scale()));
    result.frequencies.push_back(std::sqrt(result.eigenvalues.back()) / (2 * std::numbers::pi));
  }
  if (mass) result.effective_masses = effective_masses(problem, *mass, pairs.vectors);
  mass.reset();
  const auto to_unit_mass = [&](double peak) { return std::copysign(std::sqrt(problem.mass_scale()), peak); };
  record_modes(problem, equations.stiffness, equations.mass, std::move(pairs), to_unit_mass, context);
}

NoAnswer has_buckled(const Case& input) {
  return {StopReason::unstable,
          input.document["modes"]["prestress"].place,
          {"the body has buckled under these loads, so it cannot vibrate about that state",
           "Lower the loads. `analysis: buckling` gives the fraction of them that it bears."}};
}

/// The eigensolver and its preconditioner need a stiffness that is positive definite.
void require_stable(const Form& stiffness, LinearSolver& unloaded, const Case& input) {
  Operator<double> matrix(stiffness);
  if (definiteness_of(matrix, unloaded.preconditioner(), input.solver.max_iterations) == Definiteness::indefinite)
    throw has_buckled(input);
}

}  // namespace

void analyse(ModalProblem& problem, AnalysisContext& context) {
  const Eigenproblem equations = problem.equations();
  context.succeeds([&] { find_modes(problem, equations, context, nullptr); });
  context.keep_matrix(equations.stiffness, problem);
}

void analyse(PrestressedProblem& problem, AnalysisContext& context) {
  LoadedBody body(problem, context);
  const Eigenproblem equations = with_loads(problem.equations(), body.forms(), 1);
  context.keep_matrix(equations.stiffness, problem);
  require_stable(equations.stiffness, *body.lend_solver(), context.input);
  find_modes(problem, equations, context, [&](const Eigenpairs& pairs) {
    if (!(pairs.values.front() > 0)) throw has_buckled(context.input);
    for (const Array<double>& mode : pairs.vectors) body.require_conservative(mode, 1);
  });
}

}  // namespace lobatto
