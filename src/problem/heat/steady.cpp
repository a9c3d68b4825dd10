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

  Array<double> load(device, dofs->size());
  Operator<double>(forms.load(dofs, points), Usage::once).apply_to_all_rows({}, load);
  const auto residual = [&](const Array<double>& rise, Array<double>& r) {
    solver.matrix().apply_to_all_rows(rise, r);
    add_multiple(r, -1, load);
  };
  Array<double> x = dofs->zeros<double>();
  add_fixed_values(*dofs, fixed, x);
  Array<double> b(device, dofs->size());
  residual(x, b);
  rescale(b, -1);
  if (!std::isfinite(one_norm(*dofs, b))) explain_bad_numbers(input, model);
  dofs->zero_fixed(b);
  try {
    solver.prepare();
  } catch (const BadDiagonal&) {
    explain_bad_numbers(input, model);
  }

  HeatSolution solution;
  device.synchronize();
  backend.communicator().barrier();
  solution.setup_seconds = clock.lap() - (backend.compile_seconds() - compiled_before);
  solution.solve = solver.solve(b, x);
  b = {};
  const double compiled = backend.compile_seconds();
  if (solution.solve.converged) {
    if (!std::isfinite(one_norm(*dofs, x))) explain_bad_numbers(input, model);
    add_fixed_values(*dofs, fixed, x);
    solution.refined = HeatRefinement(input, *spaces, solver, forms.scale(), residual).refine_steady(std::move(x));
  }
  solution.solve_seconds = clock.lap() - (backend.compile_seconds() - compiled);
  if (input.output.matrix) solution.matrix = Assembler(form).assemble(1 / forms.scale());
  return solution;
}

}  // namespace lobatto
