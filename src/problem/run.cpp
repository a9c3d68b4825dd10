#include "problem/run.h"

#include <fmt/core.h>

#include <memory>

#include "backends/choice/open_backend.h"
#include "base/phase.h"
#include "io/output_file.h"
#include "io/vtk/shared_file.h"
#include "problem/binding/case_mesh.h"
#include "problem/job.h"
#include "problem/restart/checkpoint_folder.h"
#include "problem/restart/checkpoints.h"
#include "problem/restart/folder_checks.h"
#include "problem/run_log.h"
#include "problem/run_summary.h"
#include "solvers/iterative_refinement.h"

namespace lobatto {
namespace {

Error divergence(const Case& input, const Summary& summary) {
  const StopReason reason = summary.solver.reason;
  const auto error = [&](const char* ending, const std::string& remedy) {
    const std::string cause =
        fmt::format("the solver {} after {} iterations, with a relative residual of {:.2g} where rtol is {:g}", ending,
                    summary.solver.iterations, summary.solver.relative_residual, input.solver.rtol);
    return Error(ExitStatus::not_converged, input.solver_place, cause, remedy);
  };
  const bool is_multigrid = input.solver.preconditioner == PreconditionerKind::multigrid;
  if (reason == StopReason::divergence || reason == StopReason::stagnation) {
    const char* other_cause =
        input.solver.krylov == KrylovMethod::petsc
            ? "Try the default solver.krylov in place of PETSc's. If that fails too, the operator"
        : reason == StopReason::stagnation
            ? "GMRES needs a good preconditioner: try the default solver settings. If that fails too, the operator"
            : "The operator";
    return error(reason == StopReason::divergence ? "diverged" : "had stopped making progress",
                 fmt::format("{} is singular to double precision: look for a part that is held very weakly or not at "
                             "all, and for a coefficient that is nearly 0 somewhere.",
                             other_cause));
  }
  if (reason == StopReason::cancellation)
    return {ExitStatus::not_converged, input.solver_place, cancellation_cause, cancellation_remedy};
  const bool ran_out = reason == StopReason::max_iterations;
  const char* other = !is_multigrid                       ? ", or solver.preconditioner: multigrid"
                      : input.physics == Physics::maxwell ? ""
                                                          : ", or solver.preconditioner: amg";
  const char* of_modes = input.analysis == Analysis::modal ? " So does a huge contrast in mass or stiffness." : "";
  return error(ran_out ? "had not converged" : "broke down",
               fmt::format("Try {}{}. Flat or very stretched cells slow it down: see `lobatto mesh`.{}",
                           ran_out ? "a higher solver.max_iterations" : "solver.precision: double", other, of_modes));
}

}  // namespace

void run_case(const Case& input, const std::string& backend_name, const std::filesystem::path& output,
              const Communicator& communicator, const Stopwatch& since_launch, bool restart, bool overwrite) {
  listen_for_stop(input);
  const Phase stage("Setup");  // all that no other stage claims
  vtk::check_file_limit(communicator);
  OutputFolder folder(output, communicator, [&] {
    if (!overwrite) require_no_unfinished_run(input, output, restart);
    require_inputs_spared(input, output);
  });
  folder.stage_case(input.file, input.completed_text);

  Stopwatch phase;
  const std::unique_ptr<Backend> backend = open_backend(backend_name, communicator);  // compiles while the mesh loads
  Summary summary = begin_summary(input, *backend);
  summary.seconds.setup = phase.lap() - backend->compile_seconds();

  const auto [mesh, mesh_notes] = load_case_mesh(input, input.mesh, communicator);
  record_mesh(summary, mesh);
  summary.seconds.mesh = phase.lap();
  log_start(summary, mesh);
  mesh_notes.log();

  Job job{input, mesh, *backend, summary, &folder, false, restart, overwrite};
  run_analysis(job);

  finish_summary(summary, *backend, since_launch);
  folder.stage(layout::summary, summary_json(summary));
  folder.publish(summary.converged ? OutputFolder::Earlier::replace : OutputFolder::Earlier::keep);
  const bool saves_last_step = input.checkpoint.every || input.checkpoint.minutes;
  if (summary.converged ? !saves_last_step : overwrite && !has_steps(input))
    on_root(communicator, [&] { discard_checkpoint(folder.path()); });
  if (!summary.converged) throw job.failure.value_or(divergence(input, summary));
  log_end(summary, folder.path());
}

}  // namespace lobatto
