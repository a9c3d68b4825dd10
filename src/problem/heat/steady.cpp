#include "problem/heat/steady.h"

#include <cmath>

#include "base/stopwatch.h"
#include "operators/assembly.h"
#include "operators/vector_updates.h"
#include "problem/heat/checks.h"
#include "problem/heat/forms.h"
#include "solvers/linear_solver.h"

namespace lobatto {

HeatSolution solve_steady_heat(const Case& input, const std::shared_ptr<HeatSpaces>& spaces) {
  const HeatModel& model = spaces->model();
  Backend& backend = spaces->backend();
  Stopwatch clock;
  const double compiled_before = backend.compile_seconds();
  Device& device = backend.device();
  const int points = input.quadrature.value;
  const HeatForms forms(spaces);
  const std::shared_ptr<Dofs>& dofs = forms.dofs(input.degree.value);
  const FixedNodes& fixed = spaces->at(input.degree.value).fixed;
  const Form form = forms.matrix(dofs, points);
  const auto at_level = [&](int degree) { return forms.coarse_matrix(degree, points); };
  LinearSolver solver(form, at_level, input.solver);

  Array<double> b(device, dofs->size());
  Operator<double>(forms.load(dofs, points), Usage::once).apply_to_all_rows({}, b);
  const std::vector<double> fixed_loads = at_fixed_nodes(*dofs, b);
  const auto add_lift = [&](double factor) {
    Array<double> given = dofs->zeros<double>();
    Array<double> lifted(device, dofs->size());
    add_at_fixed_nodes(*dofs, fixed.values, given);
    solver.matrix().apply_to_all_rows(given, lifted);
    add_multiple(b, factor, lifted);
  };
  add_lift(-1);
  if (!std::isfinite(one_norm(*dofs, b))) explain_bad_numbers(input, model);
  dofs->zero_fixed(b);
  try {
    solver.prepare();
  } catch (const BadDiagonal&) {
    explain_bad_numbers(input, model);
  }

  HeatSolution solution;
  Array<double> x(device, dofs->size());
  device.synchronize();
  backend.communicator().barrier();
  solution.setup_seconds = clock.lap() - (backend.compile_seconds() - compiled_before);
  solution.solve = solver.solve(b, x);
  solution.solve_seconds = clock.lap();
  const double compiled = backend.compile_seconds();
  if (solution.solve.converged) {
    if (!std::isfinite(one_norm(*dofs, x))) explain_bad_numbers(input, model);
    add_at_fixed_nodes(*dofs, fixed.values, x);
    // b becomes the load again. Keeping that through the solve would take one more vector.
    solver.rest();
    add_lift(1);
    dofs->zero_fixed(b);
    add_at_fixed_nodes(*dofs, fixed_loads, b);
    const auto residual = [&](const Array<double>& rise, Array<double>& r) {
      solver.matrix().apply_to_all_rows(rise, r);
      add_multiple(r, -1, b);
    };
    solution.refined = HeatRefinement(input, *spaces, solver, forms.scale(), residual).refine_steady(std::move(x));
  }
  if (solution.refined.corrections.iterations > 0)
    solution.solve_seconds += clock.lap() - (backend.compile_seconds() - compiled);
  if (input.output.matrix) solution.matrix = Assembler(form).assemble(1 / forms.scale());
  return solution;
}

}  // namespace lobatto
