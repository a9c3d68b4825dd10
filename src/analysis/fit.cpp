// The least-squares fit: a linear analysis, once the points are known to determine the field.
#include <fmt/core.h>

#include <cmath>
#include <utility>

#include "analysis/context.h"
#include "base/log.h"
#include "operators/vector_updates.h"

namespace lobatto {
namespace {

/// Whether 0 is the only field that vanishes at all the points. A random field is fitted to its own values there, and
/// the fit is subtracted. That is repeated until the remainder vanishes or stops shrinking.
bool points_determine_field(const Form& form, SolverSettings settings) {
  settings.krylov = KrylovMethod::cg;
  settings.preconditioner = PreconditionerKind::jacobi;  // the others may break down on a singular matrix
  settings.rtol = 1e-5;
  settings.max_iterations = 2000;
  LinearSolver solver(form, nullptr, settings);
  try {
    solver.prepare();
  } catch (const BadDiagonal&) {
    return false;
  }
  Dofs& dofs = *form.test;
  Array<double> left = dofs.noise<double>();
  Array<double> b = dofs.zeros<double>();
  Array<double> found = dofs.zeros<double>();
  constexpr double gone = 1e-4;  // the noise has a component of about 1 along any one field
  for (double norm = std::sqrt(dofs.dot(left, left)); norm > gone;) {
    solver.matrix().apply(left, b);
    solver.solve(b, found);
    add_multiple(left, -1, found);
    const double before = std::exchange(norm, std::sqrt(dofs.dot(left, left)));
    if (!(norm < 0.9 * before)) return false;
  }
  return true;
}

void require_determined(FitProblem& problem, const SolverSettings& settings) {
  const Index points = problem.point_count();
  const Index unknowns = problem.dofs().global_size();
  if (problem.is_smoothed() || (points >= unknowns && points_determine_field(problem.matrix().form, settings))) return;
  throw input_error(
      problem.place(),
      fmt::format("the {} points do not determine the field's {} unknowns{}", points, unknowns,
                  points < unknowns ? "" : ": some cells hold too few, or hold them in a line or a plane"),
      "Give fit.smoothing a small positive value, or use a lower degree or a coarser mesh.");
}

}  // namespace

void analyse(FitProblem& problem, AnalysisContext& context) {
  require_determined(problem, context.input.solver);
  analyse(static_cast<LinearProblem&>(problem), context);
  context.result.fit = {problem.point_count(), problem.rms_misfit()};
  log::info(fmt::format("fit of {} points, with an rms misfit of {:.6g}", problem.point_count(), problem.rms_misfit()));
}

}  // namespace lobatto
