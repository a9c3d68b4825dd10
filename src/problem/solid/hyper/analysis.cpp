#include "problem/solid/hyper/analysis.h"

#include <fmt/core.h>

#include <optional>
#include <string>
#include <utility>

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

void log_load_step(const Summary& summary, double load_factor, int iterations) {
  std::string residuals;
  for (const double residual : summary.solver.newton_residuals) residuals += fmt::format(" {:.1e}", residual);
  log_line("step", fmt::format("{} at load {:.6g}: {} linear iterations; Newton's residuals{}", summary.solver.steps,
                               load_factor, iterations, residuals));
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
    steps_.position() = {saved->number("reached"), saved->number("stride")};
    // The first release went on through unstable states.
    if (!saved->numbers.contains("is stable") && equilibrium_.stability() != Stability::stable)
      fail(unstable_checkpoint(job.input, steps_.reached()));
  }

  void run() {
    if (!job_->failure) record();
    while (!steps_.is_done() && !job_->failure) try_step();
    if (job_->failure) recorder_->stage_series();
    if (job_->input.output.matrix && !job_->summary.interrupted) recorder_->record_matrix(equilibrium_.matrix());
  }

 private:
  void try_step() {
    const double load_factor = steps_.next();
    const auto [result, fault] = attempt(load_factor);
    count(result);
    if (!fault) {
      equilibrium_.accept();
      steps_.accept(result.iterations <= easy_iterations);
      ++job_->summary.solver.steps;
      log_load_step(job_->summary, load_factor, result.solve.iterations);
      return record();
    }
    equilibrium_.reject();
    ++job_->summary.solver.rejected_steps;
    const bool is_slow = fault == StepFault::out_of_iterations || fault == StepFault::undecided;
    if (steps_.can_cut_back() && !(is_slow && steps_.is_very_short())) {
      steps_.cut_back();
      return log_line("cut back", fmt::format("at load {:.6g} {}", load_factor, describe_fault(*fault)));
    }
    // Just past a limit load there is no equilibrium nearby, so a step may fail in any way.
    const bool is_limit = equilibrium_.is_giving_way() && fault != StepFault::buckles && fault != StepFault::flutters;
    if (is_limit || result.solve.converged)
      job_->summary.solver.reason = !is_limit && is_slow ? StopReason::max_iterations : StopReason::unstable;
    fail(end_of_path(job_->input, steps_.reached(), is_limit ? StepFault::limit_load : *fault));
  }

  std::pair<NewtonResult, std::optional<StepFault>> attempt(double load_factor) {
    const Phase phase("Solve");
    const Stopwatch clock;
    const NewtonResult result = equilibrium_.attempt(load_factor);
    const std::optional<StepFault> fault = result.solve.converged ? equilibrium_.examine(result, !steps_.can_cut_back())
                                                                  : newton_fault(result.solve.reason);
    job_->summary.seconds.solve += clock.seconds();
    return {result, fault};
  }

  /// The reports of the last step are in the history, and are not the answer to the case.
  void fail(Error error) const {
    job_->summary.converged = false;
    job_->summary.reports.clear();
    job_->failure = std::move(error);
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
    saved.numbers["reached"] = steps_.position().reached;
    saved.numbers["stride"] = steps_.position().stride;
    saved.numbers["is stable"] = 1;
    return saved;
  }

  void record() {
    const std::vector<double> displacement = equilibrium_.displacement();
    const std::vector<double> residual = equilibrium_.unbalanced_forces();
    supports_->restraints = restraints_;
    supports_->residual = residual;
    supports_->load_factor = steps_.reached();
    const std::vector<double> remainders = equilibrium_.remainders(displacement);
    const NodalValues solution{.space = space_.get(),
                               .values = displacement,
                               .components = job_->mesh.dimension,
                               .time = steps_.reached(),
                               .remainders = remainders};
    checkpoints_.record_step(job_->summary.solver.steps, solution, steps_.is_done(), [this] { return state(); });
  }

  Job* job_;
  Recorder* recorder_;
  SupportState* supports_;
  std::shared_ptr<const Space> space_;
  std::vector<Restraint> restraints_;
  Equilibrium equilibrium_;
  LoadSteps steps_;
  Checkpoints checkpoints_;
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
