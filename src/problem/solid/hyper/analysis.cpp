#include "problem/solid/hyper/analysis.h"

#include <fmt/core.h>

#include <string>

#include "base/log.h"
#include "base/stopwatch.h"
#include "problem/results/recorder.h"
#include "problem/run_log.h"
#include "problem/run_summary.h"
#include "problem/solid/free_motions.h"
#include "problem/solid/hyper/equilibrium.h"
#include "problem/solid/reports.h"
#include "solvers/load_steps.h"

namespace lobatto {
namespace {

/// A step that took no more Newton iterations than this may be followed by a longer one.
constexpr int easy_iterations = 7;

const char* trouble_of(const std::string& reason) {
  if (reason == "newton_iterations") return "Newton's method does not settle";
  if (reason == "line_search" || reason == "not_finite") return "cells turn inside out";
  return reason == "max_iterations" ? "a linear solve runs out of iterations" : "the stiffness is not positive";
}

void log_load_step(int step, double load_factor, const NewtonResult& result) {
  std::string residuals;
  for (const double norm : result.residuals)
    residuals += fmt::format(" {:.1e}", norm > 0 ? norm / result.residuals.front() : 0);
  log::info(fmt::format("{:<9}load {:.6g}: {} linear iterations; Newton's residuals{}", fmt::format("step {} ", step),
                        load_factor, result.solve.iterations, residuals));
}

Error no_equilibrium(const Case& input, double reached, const std::string& reason) {
  const char* remedy =
      reason == "max_iterations"
          ? "Try a higher solver.max_iterations. If that does not help, the body may buckle or collapse at this load."
          : "The body may buckle, snap through or be crushed at this load: see the last step's fields. Lower the load, "
            "give displacements in place of forces, or mend the mesh where cells collapse.";
  return {ExitStatus::not_converged, input.solver_place,
          fmt::format("no equilibrium was found beyond {:.6g} times the load: even in the smallest step, {}", reached,
                      trouble_of(reason)),
          remedy};
}

class LoadHistory {
 public:
  LoadHistory(Job& job, const HyperelasticModel& model, Recorder& recorder, SupportState& supports)
      : job_(&job),
        recorder_(&recorder),
        supports_(&supports),
        space_(std::make_shared<const Space>(make_space(job.mesh, job.input.degree.value))),
        restraints_(restrain_nodes(model.solid, *space_)),
        equilibrium_(job.input, model, restraints_, space_, job.backend),
        steps_(job.input.load_steps) {
    job.summary.dofs = space_->global_count * job.mesh.dimension;
    log_unknowns(job.summary);
    equilibrium_.prepare();
  }

  void run() {
    record();
    while (!steps_.is_done() && !job_->failure) try_step();
    if (job_->failure) recorder_->stage_series();
    if (job_->input.output.matrix) recorder_->record_matrix(equilibrium_.matrix());
  }

 private:
  void try_step() {
    Summary& summary = job_->summary;
    const Stopwatch clock;
    const double load_factor = steps_.next();
    NewtonResult result = equilibrium_.advance(load_factor);
    summary.seconds.solve += clock.seconds();
    summary.solver.newton_iterations += result.iterations;
    SolveResult total = result.solve;
    total.iterations += summary.solver.iterations;
    record_solve(summary, total);

    if (result.solve.converged) {
      log_load_step(++summary.solver.steps, load_factor, result);
      steps_.accept(result.iterations <= easy_iterations);
      record();
    } else if (steps_.cut_back()) {
      log::info(fmt::format("{:<9}at load {:.6g} {}", "cut back", load_factor, trouble_of(result.solve.reason)));
    } else {
      job_->failure = no_equilibrium(job_->input, steps_.reached(), result.solve.reason);
    }
  }

  void record() {
    const std::vector<double> displacement = equilibrium_.displacement().download();
    const std::vector<double> residual = equilibrium_.unbalanced_forces();
    supports_->restraints = restraints_;
    supports_->residual = residual;
    supports_->load_factor = steps_.reached();
    recorder_->record_step(job_->summary.solver.steps,
                           {space_.get(), displacement, job_->mesh.dimension, steps_.reached()}, steps_.is_done());
  }

  Job* job_;
  Recorder* recorder_;
  SupportState* supports_;
  std::shared_ptr<const Space> space_;
  std::vector<Restraint> restraints_;
  Equilibrium equilibrium_;
  LoadSteps steps_;
};

}  // namespace

void run_hyperelasticity(Job& job) {
  const Stopwatch clock;
  const double compiled_before = job.backend.compile_seconds();
  const HyperelasticModel model = bind_hyperelastic_model(job.input, job.mesh);
  require_held(model.solid, job.input.boundaries_place);
  SupportState supports;
  Recorder recorder(job,
                    solid_observables(job.input, model.solid, hyperelastic_law(model, supports.load_factor), supports));
  if (job.check_only) return;

  LoadHistory history(job, model, recorder, supports);
  job.summary.seconds.setup += clock.seconds() - (job.backend.compile_seconds() - compiled_before);
  history.run();
}

}  // namespace lobatto
