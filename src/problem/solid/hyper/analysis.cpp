#include "problem/solid/hyper/analysis.h"

#include <fmt/core.h>

#include <cmath>
#include <optional>
#include <string>

#include "base/log.h"
#include "base/phase.h"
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
  if (reason == "other_path") return "the equilibrium lies on another path";
  if (reason == "unstable") return "the equilibrium is unstable";
  if (reason == "newton_iterations") return "Newton's method does not settle";
  if (reason == "line_search" || reason == "not_finite") return "cells turn inside out";
  return reason == "max_iterations" ? "a linear solve runs out of iterations"
                                    : "the Jacobian is singular or not positive";
}

void log_load_step(const Summary& summary, double load_factor, int iterations) {
  std::string residuals;
  for (const double residual : summary.solver.newton_residuals) residuals += fmt::format(" {:.1e}", residual);
  log_line("step", fmt::format("{} at load {:.6g}: {} linear iterations; Newton's residuals{}", summary.solver.steps,
                               load_factor, iterations, residuals));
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
        steps_(job.input.load_steps),
        checkpoints_(job, recorder, *space_, job.mesh.dimension) {
    job.summary.dofs = space_->global_count * job.mesh.dimension;
    log_unknowns(job.summary);
    const std::optional<SavedState> saved = checkpoints_.restore(2);
    equilibrium_.prepare(saved ? &*saved : nullptr);
    job.summary.converged = true;
    if (!saved) return;
    steps_.position() = {std::llround(saved->number("reached")), std::llround(saved->number("stride"))};
    is_past_buckling_ = saved->number("is past buckling") != 0;
  }

  void run() {
    record();
    while (!steps_.is_done() && !job_->failure) try_step();
    if (job_->failure) recorder_->stage_series();
    if (job_->input.output.matrix && !job_->summary.interrupted) recorder_->record_matrix(equilibrium_.matrix());
  }

 private:
  void try_step() {
    const double load_factor = steps_.next();
    const NewtonResult result = attempt(load_factor);
    count(result);
    if (result.solve.converged) {
      equilibrium_.accept();
      steps_.accept(result.iterations <= easy_iterations);
      ++job_->summary.solver.steps;
      log_load_step(job_->summary, load_factor, result.solve.iterations);
      return record();
    }
    equilibrium_.reject();
    ++job_->summary.solver.rejected_steps;
    if (steps_.can_cut_back()) {
      steps_.cut_back();
      log_line("cut back", fmt::format("at load {:.6g} {}", load_factor, trouble_of(result.solve.reason)));
    } else {
      job_->failure = no_equilibrium(job_->input, steps_.reached(), result.solve.reason);
    }
  }

  /// A long step can jump from the path that a real body takes to an unstable one, and Newton then passes through
  /// Jacobians that are not positive definite. A perfect body stays on its path, which may turn unstable unnoticed.
  NewtonResult attempt(double load_factor) {
    const Phase phase("Solve");
    const Stopwatch clock;
    NewtonResult result = equilibrium_.attempt(load_factor);
    if (result.solve.converged && steps_.can_cut_back() && equilibrium_.has_turned_back())
      result.solve = {false, result.solve.iterations, result.solve.relative_residual, "other_path"};
    const bool may_have_jumped = equilibrium_.has_met_instability();
    if (result.solve.converged && !is_past_buckling_ && (may_have_jumped || load_factor == 1) &&
        equilibrium_.is_unstable()) {
      if (may_have_jumped && steps_.can_cut_back()) {
        result.solve.converged = false;
        result.solve.reason = "unstable";
      } else {
        is_past_buckling_ = true;
        log::notice(
            fmt::format("the equilibrium at {:.6g} times the load is unstable: a real body would have buckled. "
                        "To follow it, give the body a small imperfection or side load.",
                        load_factor));
      }
    }
    job_->summary.seconds.solve += clock.seconds();
    return result;
  }

  void count(const NewtonResult& result) const {
    auto& solver = job_->summary.solver;
    SolveResult total = result.solve;
    total.iterations += solver.iterations;
    record_solve(job_->summary, total);
    solver.newton_iterations += result.iterations;
    solver.newton_residuals.clear();
    for (const double norm : result.residuals)
      solver.newton_residuals.push_back(norm > 0 ? norm / result.residuals.front() : 0);
  }

  SavedState state() {
    SavedState saved = equilibrium_.save();
    saved.numbers["reached"] = static_cast<double>(steps_.position().reached);
    saved.numbers["stride"] = static_cast<double>(steps_.position().stride);
    saved.numbers["is past buckling"] = is_past_buckling_ ? 1 : 0;
    return saved;
  }

  void record() {
    const std::vector<double> displacement = equilibrium_.displacement().download();
    const std::vector<double> residual = equilibrium_.unbalanced_forces();
    supports_->restraints = restraints_;
    supports_->residual = residual;
    supports_->load_factor = steps_.reached();
    checkpoints_.record_step(job_->summary.solver.steps,
                             {space_.get(), displacement, job_->mesh.dimension, steps_.reached()}, steps_.is_done(),
                             [this] { return state(); });
  }

  Job* job_;
  Recorder* recorder_;
  SupportState* supports_;
  std::shared_ptr<const Space> space_;
  std::vector<Restraint> restraints_;
  Equilibrium equilibrium_;
  LoadSteps steps_;
  Checkpoints checkpoints_;
  bool is_past_buckling_ = false;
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
