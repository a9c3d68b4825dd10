#include "problem/solid/elastic.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/stopwatch.h"
#include "operators/assembly.h"
#include "operators/cell_differences.h"
#include "operators/vector_updates.h"
#include "problem/results/recorder.h"
#include "problem/run_log.h"
#include "problem/run_summary.h"
#include "problem/solid/forms.h"
#include "problem/solid/free_motions.h"
#include "problem/solid/reports.h"
#include "solvers/iterative_refinement.h"

namespace lobatto {
namespace {

/// K u = f in every row, with u given along the restraints. Everything is collective.
class ElasticSystem final : private RefinableSystem {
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
        differences_(*dofs_) {
    const Form load = forms_.load(dofs_, points_);
    for (const SubOperator& part : load.parts) loads_.emplace_back(Form{nullptr, dofs_, {part}}, Usage::once);
  }

  void prepare() {
    solver_.matrix().prepare();
    u_ = given_displacements(restraints_, *dofs_);
    b_ = Array<double>(dofs_->device(), dofs_->size());
    assemble_load();
    residual(u_, b_);
    rescale(b_, -1);
    load_ = {};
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

  /// After a solve that has converged: adds the given displacements, and returns how the corrections have ended.
  SolveResult refine() {
    if (!std::isfinite(one_norm(*dofs_, u_))) explain_bad_numbers(input_, model_);
    solver_.rest();
    assemble_load();
    add_multiple(u_, 1, given_displacements(restraints_, *dofs_));
    residual(u_, b_);
    IterativeRefinement::Result refined = IterativeRefinement(*this, solver_, least_load_).refine(u_, b_);
    remainder_ = std::move(refined.remainder);
    rescale(b_, 1 / forms_.scale());
    return refined.solve;
  }

  /// These are valid after refine().
  std::vector<double> displacement() const { return u_.download(); }
  std::span<const double> remainder() const { return remainder_; }
  std::vector<double> unbalanced_forces() const { return b_.download(); }

  SparseRows matrix() const { return Assembler(stiffness_).assemble(1 / forms_.scale()); }

 private:
  /// Overwrites b.
  void assemble_load() {
    load_ = dofs_->zeros<double>();
    for (Operator<double>& part : loads_) {
      part.apply_to_all_rows({}, b_);
      add_multiple(load_, 1, b_);
      if (const double size = two_norm(*dofs_, b_); size > 0) least_load_ = std::min(least_load_, size);
    }
  }

  void residual(const Array<double>& u, Array<double>& r) override {
    solver_.matrix().apply_to_all_rows(u, r);
    add_multiple(r, -1, load_);
  }

  // The cells' forces depend on no translation, so the differences are all that they need.
  double accurate_residual(const Array<double>& u, Array<double>& r, Array<double>& of_cells) override {
    if (!cells_) {
      Form cells = stiffness_;
      std::erase_if(cells.parts, [](const SubOperator& part) { return !part.is_on_cells(); });
      for (SubOperator& part : cells.parts) differences_.bind(part);
      cells_.emplace(cells);
      springs_.emplace(forms_.springs(dofs_, points_));
    }
    differences_.take(u.download());
    cells_->apply_to_all_rows({}, of_cells);
    springs_->apply_to_all_rows(u, r);
    add_multiple(r, -1, load_);
    add_multiple(r, 1, of_cells);
    return 0;
  }

  const Case& input_;
  const SolidModel& model_;
  std::span<const Restraint> restraints_;
  int points_;
  SolidForms forms_;
  std::shared_ptr<Dofs> dofs_;
  Form stiffness_;
  LinearSolver solver_;
  std::vector<Operator<double>> loads_;
  double least_load_ = std::numeric_limits<double>::infinity();
  CellDifferences differences_;
  std::optional<Operator<double>> cells_, springs_;  ///< for the accurate residual
  Array<double> load_;
  Array<double> u_;
  Array<double> b_;  ///< the right-hand side, and after the solve K u - f
  std::vector<double> remainder_;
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
  record_solve(summary, system.solve());
  summary.seconds.solve = phase.lap();
  const double compiled = job.backend.compile_seconds();
  if (summary.converged) record_refinement(summary, system.refine());
  if (summary.solver.refinement_iterations > 0)
    summary.seconds.solve += phase.lap() - (job.backend.compile_seconds() - compiled);

  if (summary.converged) {
    const std::vector<double> displacement = system.displacement();
    const std::vector<double> residual = system.unbalanced_forces();
    supports = {restraints, residual};
    recorder.record({space.get(), displacement, model.dimension(), 0, nullptr, system.remainder()});
  }
  if (job.input.output.matrix) recorder.record_matrix(system.matrix());
}

}  // namespace lobatto
