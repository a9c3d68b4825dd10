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
  Array<double> x = dofs->zeros<double>();
  add_fixed_values(*dofs, fixed, x);
  {
    Array<double> lifted(device, dofs->size());
    solver.matrix().apply_to_all_rows(x, lifted);
    add_multiple(b, -1, lifted);
  }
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
  solution.solve_seconds = clock.lap();
  if (solution.solve.converged && !std::isfinite(one_norm(*dofs, x))) explain_bad_numbers(input, model);

  add_fixed_values(*dofs, fixed, x);
  solver.matrix().apply_to_all_rows(x, b);
  solution.outflow = at_fixed_nodes(*dofs, b);
  for (std::size_t i = 0; i < fixed_loads.size(); ++i)
    solution.outflow[i] = (fixed_loads[i] - solution.outflow[i]) / forms.scale();
  solution.rise = std::move(x);
  if (input.output.matrix) solution.matrix = Assembler(form).assemble(1 / forms.scale());
  return solution;
}

}  // namespace lobatto
