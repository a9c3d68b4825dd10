#include "problem/heat/steady.h"

#include <cmath>

#include "base/stopwatch.h"
#include "operators/assembly.h"
#include "problem/heat/forms.h"
#include "solvers/linear_solver.h"

namespace lobatto {
namespace {

/// Finds the coefficient that has put a NaN or the like into the system.
[[noreturn]] void explain_bad_numbers(const Case& input, const HeatModel& model) {
  check_coefficients(model, input.quadrature.value);
  for (const int degree : multigrid_degrees(input.degree.value))
    for (const int points : {degree + 1, degree + 2})
      if (points < input.quadrature.value) check_coefficients(model, points);
  throw input_error(input.materials_place, "the equations have numbers too large or too small for double precision",
                    "Check the coefficients, the loads and the mesh's scale, and use units that keep them moderate.");
}

std::vector<double> at_fixed_nodes(const Dofs& dofs, const Array<double>& vector) {
  Array<double> picked(dofs.device(), dofs.fixed_on_device().size());
  dofs.device().for_each(picked.size(),
                         kernels::Gather<double>{{}, picked.data(), vector.data(), dofs.fixed_on_device().data()});
  return picked.download();
}

void add_fixed_values(const Dofs& dofs, const FixedNodes& fixed, Array<double>& vector) {
  const Array<double> values(dofs.device(), fixed.values);
  dofs.device().for_each(values.size(),
                         kernels::AddAt{{}, vector.data(), dofs.fixed_on_device().data(), values.data()});
}

}  // namespace

HeatSolution solve_steady_heat(const Case& input, const HeatModel& model, const Space& space, const FixedNodes& fixed,
                               Backend& backend) {
  Stopwatch clock;
  const double compiled_before = backend.compile_seconds();
  Device& device = backend.device();
  const int points = input.quadrature.value;
  const HeatForms forms(model, backend);
  const auto dofs =
      std::make_shared<Dofs>(backend, std::shared_ptr<const Space>(&space, [](const Space*) {}), 1, fixed.nodes);
  const Form form = forms.matrix(dofs, points);
  const auto at_level = [&](int degree) {
    return degree == space.degree ? forms.level_matrix(dofs, points) : forms.coarse_matrix(degree, points);
  };
  LinearSolver solver(form, at_level, input.solver);

  Array<double> b(device, dofs->size());
  Operator<double>(forms.load(dofs, points), Usage::once).apply_to_all_rows({}, b);
  const std::vector<double> fixed_loads = at_fixed_nodes(*dofs, b);
  Array<double> x = dofs->zeros<double>();
  add_fixed_values(*dofs, fixed, x);
  {
    Array<double> lifted(device, dofs->size());
    solver.matrix().apply_to_all_rows(x, lifted);
    device.for_each(b.size(), kernels::Combine<double>{{}, -1, lifted.data(), 1, b.data()});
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
  solution.temperature = x.download();
  if (input.output.matrix) solution.matrix = Assembler(form).assemble(1 / forms.scale());
  return solution;
}

}  // namespace lobatto
