#include <fmt/core.h>

#include <cmath>
#include <utility>

#include "base/log.h"
#include "kernels/loops/krylov.h"
#include "operators/vector_updates.h"
#include "problem/heat/equations.h"
#include "problem/heat/run.h"

namespace lobatto {
namespace {

/// About the uniform temperature at which the body loses as much heat as it gains, or else `start`. The ambient itself
/// is a poor guess: radiation to 0 K, or natural convection, has no slope there.
double balancing_temperature(HeatEquations& equations, double start) {
  Dofs& dofs = equations.dofs();
  const Array<double> ones = nodal_values_of(Expression(1), dofs);
  Array<double> x(dofs.device(), dofs.size());
  Array<double> r(dofs.device(), dofs.size());
  const auto loss = [&](double temperature) {
    set_multiple(x, temperature, ones);
    equations.residual(x, r);
    return dofs.sum(dofs.owned_size(), kernels::OffsetSums{{}, r.data(), 0})[0];
  };
  const double first = loss(start);
  if (!std::isnormal(first)) return start;
  const double direction = first < 0 ? 1 : -1;
  double near = 0;
  double far = 1;
  for (; far < 1e12; near = std::exchange(far, 2 * far)) {
    const double found = direction * loss(start + direction * far);
    if (!std::isfinite(found)) return start;
    if (found >= 0) break;
  }
  if (far >= 1e12) return start;
  for (int halving = 0; halving < 4; ++halving)
    (direction * loss(start + direction * (near + far) / 2) >= 0 ? far : near) = (near + far) / 2;
  return start + direction * (near + far) / 2;
}

Array<double> first_guess(const HeatRun& run, HeatEquations& equations) {
  if (!run.model.is_nonlinear()) return equations.dofs().zeros<double>();
  if (run.job.input.first_guess) return nodal_values_of(*run.job.input.first_guess, equations.dofs());
  const double mean = run.model.typical_temperature;
  return nodal_values_of(Expression(run.model.fixed.empty() ? balancing_temperature(equations, mean) : mean),
                         equations.dofs());
}

}  // namespace

void run_nonlinear_heat(HeatRun& run) {
  HeatEquations equations(run.job.input, run.spaces);
  Dofs& dofs = equations.dofs();
  Array<double> jump = dofs.zeros<double>();
  equations.set_stage(0, 0, jump);
  Array<double> x = first_guess(run, equations);
  if (!equations.prepare({}, x, x)) run.explain(x, 0);
  Newton newton(equations, equations.solver());
  run.end_set_up();

  equations.find_jump(dofs, 0, x, jump);
  const NewtonResult result = newton.solve(x, {.linear = !run.model.is_nonlinear()}, &jump);
  Summary& summary = run.job.summary;
  summary.seconds.solve = run.clock.lap();
  summary.solver.iterations = result.solve.iterations;
  summary.solver.newton_iterations = run.model.is_nonlinear() ? result.iterations : 0;
  run.note(result);
  std::string residuals;
  for (const double norm : summary.solver.newton_residuals) residuals += fmt::format(" {:.1e}", norm);
  if (!residuals.empty()) log::info("Newton   residuals" + residuals);
  if (!summary.converged) return run.fail(result, x, newton.out_of_range(), 0);
  run.record_steady(x.download(), equations.outflow(x));
  if (run.job.input.output.matrix) run.recorder.record_matrix(equations.jacobian());
}

}  // namespace lobatto
