#include <algorithm>
#include <memory>
#include <vector>

#include "base/stopwatch.h"
#include "operators/assembly.h"
#include "problem/modal/analyses.h"
#include "problem/modal/modal.h"
#include "problem/modal/modal_case.h"
#include "problem/results/recorder.h"
#include "problem/run_log.h"
#include "problem/solid/forms.h"
#include "problem/solid/reports.h"
#include "solvers/eigen/shifted_preconditioner.h"

namespace lobatto {

void run_solid_modes(Job& job) {
  const Stopwatch clock;
  const Case input = unloaded_case(job.input);
  const SolidModel model = bind_solid_model(input, job.mesh);
  SupportState supports;
  Recorder recorder(job, solid_observables(input, model, hookes_law(model), supports));
  if (job.check_only) return;

  const auto space = std::make_shared<const Space>(make_space(job.mesh, input.degree.value));
  const std::vector<Restraint> restraints = restrain_nodes(model, *space);
  job.summary.dofs = space->global_count * model.dimension();
  log_unknowns(job.summary);

  const int points = input.quadrature.value;
  const SolidForms forms(model, job.backend);
  const auto dofs = restrained_dofs(model, restraints, space, job.backend);
  const auto level = [&](int degree) {
    return forms.stiffness(forms.dofs_at(degree), forms.level_points(degree, points));
  };
  const auto masses = [&](const std::shared_ptr<Dofs>& on, double factor) {
    return forms.mass(on, std::min(points, on->space().degree + 2), factor);
  };
  ModalProblem problem;
  problem.stiffness_scale = forms.scale();
  problem.equations = {forms.stiffness(dofs, points), forms.mass(dofs, points, 1), nullptr};
  problem.equations.preconditioner = shifted_preconditioner(problem.equations.stiffness, level, masses, input.solver);
  problem.explain_bad_numbers = [&] { explain_bad_numbers(input, model); };
  problem.record = [&](const Mode& mode) {
    const std::vector<double> shape = mode.shape->download();
    supports.restraints = restraints;
    supports.residual = mode.residual;
    recorder.record_step(mode.number, {space.get(), shape, model.dimension(), 1.0 * mode.number}, mode.is_last);
  };
  job.summary.seconds.setup += clock.seconds();
  find_modes(job, problem);
  if (input.output.matrix) recorder.record_matrix(Assembler(problem.equations.stiffness).assemble(1 / forms.scale()));
}

}  // namespace lobatto
