#include "problem/solid/elastic.h"

#include <cmath>

#include "base/stopwatch.h"
#include "operators/assembly.h"
#include "operators/vector_updates.h"
#include "problem/results/recorder.h"
#include "problem/run_log.h"
#include "problem/run_summary.h"
#include "problem/solid/forms.h"
#include "problem/solid/free_motions.h"
#include "problem/solid/reports.h"
#include "solvers/linear_solver.h"

namespace lobatto {
namespace {

/// K u = f in every row, with u given along the restraints. Everything is collective.
class ElasticSystem {
 public:
  ElasticSystem(const Job& job, const SolidModel& model, std::span<const Restraint> restraints,
                const std::shared_ptr<const Space>& space)
      : input_(job.input),
        model_(model),
        restraints_(restraints),
        points_(input_.quadrature.value),
        forms_(model, job.backend),
        dofs_(restrained_dofs(model, restraints, space, job.backend)),
        stiffness_(forms_.stiffness(dofs_, points_)),
        solver_(
            stiffness_,
            [this](int degree) {
              return forms_.stiffness(forms_.dofs_at(degree), forms_.level_points(degree, points_));
            },
            input_.solver),
        load_(forms_.load(dofs_, points_), Usage::once) {}

  void prepare() {
    u_ = given_displacements(restraints_, *dofs_);
    b_ = unbalanced_forces(-1);
    if (!std::isfinite(one_norm(*dofs_, b_))) explain_bad_numbers(input_, model_);
    dofs_->zero_fixed(b_);
    try {
      solver_.prepare();
    } catch (const BadDiagonal&) {
      explain_bad_numbers(input_, model_);
    }
    dofs_->device().synchronize();
    dofs_->communicator().barrier();
  }

  SolveResult solve() { return solver_.solve(b_, u_); }

  /// After a solve that has converged.
  std::vector<double> finish_displacement() {
    if (!std::isfinite(one_norm(*dofs_, u_))) explain_bad_numbers(input_, model_);
    b_ = {};
    const Array<double> given = given_displacements(restraints_, *dofs_);
    add_multiple(u_, 1, given);
    return u_.download();
  }

  std::vector<double> residual() { return unbalanced_forces(1 / forms_.scale()).download(); }

  SparseRows matrix() const { return Assembler(stiffness_).assemble(1 / forms_.scale()); }

 private:
  /// factor (K u - f)
  Array<double> unbalanced_forces(double factor) {
    Array<double> loads(dofs_->device(), dofs_->size());
    Array<double> forces(dofs_->device(), dofs_->size());
    load_.apply_to_all_rows({}, loads);
    solver_.matrix().apply_to_all_rows(u_, forces);
    blend(forces, -factor, loads, factor);
    return forces;
  }

  const Case& input_;
  const SolidModel& model_;
  std::span<const Restraint> restraints_;
  int points_;
  SolidForms forms_;
  std::shared_ptr<Dofs> dofs_;
  Form stiffness_;
  LinearSolver solver_;
  Operator<double> load_;
  Array<double> u_;
  Array<double> b_;
};

}  // namespace

void run_elasticity(Job& job) {
  Stopwatch phase;
  const double compiled_before = job.backend.compile_seconds();
  Summary& summary = job.summary;
  const SolidModel model = bind_solid_model(job.input, job.mesh);
  require_held(model, job.input.boundaries_place);
  SupportState supports;
  Recorder recorder(job, solid_observables(job.input, model, hookes_law(model), supports));
  if (job.check_only) return;

  const auto space = std::make_shared<const Space>(make_space(job.mesh, job.input.degree.value));
  const std::vector<Restraint> restraints = restrain_nodes(model, *space);
  summary.dofs = space->global_count * model.dimension();
  log_unknowns(summary);
  ElasticSystem system(job, model, restraints, space);
  system.prepare();
  summary.seconds.setup += phase.lap() - (job.backend.compile_seconds() - compiled_before);
  const SolveResult result = system.solve();
  summary.seconds.solve = phase.lap();
  record_solve(summary, result);

  if (summary.converged) {
    const std::vector<double> displacement = system.finish_displacement();
    const std::vector<double> residual = system.residual();
    supports = {restraints, residual};
    recorder.record({space.get(), displacement, model.dimension()});
  }
  if (job.input.output.matrix) recorder.record_matrix(system.matrix());
}

}  // namespace lobatto
