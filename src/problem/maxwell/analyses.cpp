#include "problem/maxwell/analyses.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/log.h"
#include "base/stopwatch.h"
#include "base/wording.h"
#include "operators/assembly.h"
#include "operators/vector_updates.h"
#include "problem/maxwell/curl_free.h"
#include "problem/maxwell/fields.h"
#include "problem/maxwell/fixed_edges.h"
#include "problem/modal/modal.h"
#include "problem/modal/modal_case.h"
#include "problem/results/recorder.h"
#include "problem/run_log.h"
#include "problem/run_summary.h"

namespace lobatto {
namespace {

class MaxwellAnalysis {
 public:
  MaxwellAnalysis(Job& job, const MaxwellModel& model, Recorder& recorder)
      : job_(job), input_(job.input), model_(model), recorder_(recorder), forms_(model, job.backend) {
    job.summary.dofs = forms_.dofs()->global_size();
    log_unknowns(job.summary);
  }

  void solve_steady() {
    Dofs& dofs = *forms_.dofs();
    LinearSystem system{forms_.matrix()};
    if (input_.solver.preconditioner == PreconditionerKind::multigrid)
      system.preconditioner = [this](Precision precision) { return forms_.preconditioner(precision); };
    LinearSolver solver(system, input_.solver);
    if (forms_.survey().is_singular)
      curl_free_.emplace(forms_, std::vector(input_.materials.size(), Expression(1)), 1e-4 * input_.solver.rtol);

    Array<double> b(dofs.device(), dofs.size());
    Operator<double>(forms_.load(), Usage::once).apply({}, b);
    const Array<double> fixed(dofs.device(), tangential_values(model_, dofs.space()));
    Array<double> x(dofs.device(), dofs.size());
    solver.matrix().apply(fixed, x);
    if (!std::isfinite(one_norm(dofs, b) + one_norm(dofs, x))) explain_bad_numbers(model_);
    solver.prepare();
    end_setup();

    if (curl_free_) announce_projection(curl_free_->remove_from_load(b));
    Array<double> r(dofs.device(), dofs.size());
    r.copy_from(b);
    add_multiple(r, -1, x);
    record_solve(job_.summary, solver.solve(r, x));
    if (job_.summary.converged && !std::isfinite(one_norm(dofs, x))) explain_bad_numbers(model_);
    add_multiple(x, 1, fixed);
    if (job_.summary.converged && one_norm(dofs, fixed) > 0) record_refinement(job_.summary, refine(solver, b, x, r));
    if (job_.summary.converged && curl_free_) curl_free_->remove_from_field(x);
    dofs.device().synchronize();
    job_.summary.seconds.solve = clock_.lap();

    if (job_.summary.converged) recorder_.record(values_of(x.download(), 0));
    record_matrix(system.form);
  }

  void solve_modal() {
    std::vector<Expression> permittivities;
    for (const MaterialEntry& material : input_.materials) permittivities.push_back(material.permittivity);
    curl_free_.emplace(forms_, permittivities, 1e-3 * input_.solver.rtol);
    ModalProblem problem;
    problem.equations.stiffness = forms_.matrix();
    problem.equations.mass = curl_free_->mass();
    problem.equations.preconditioner = [&](double /*shift*/) -> std::unique_ptr<Preconditioner> {
      if (input_.solver.preconditioner == PreconditionerKind::none) return nullptr;
      if (input_.solver.preconditioner == PreconditionerKind::jacobi) return make_jacobi(problem.equations.stiffness);
      return forms_.preconditioner(input_.solver.mixed_precision ? Precision::fp32 : Precision::fp64);
    };
    problem.equations.may_be_singular = false;
    problem.equations.project = [this](Array<double>& x) { curl_free_->remove_from_field(x); };
    problem.stiffness_scale = forms_.scale();
    problem.mass_scale = curl_free_->mass_scale();
    problem.explain_bad_numbers = [this] { explain_bad_numbers(model_); };
    problem.record = [this](const Mode& mode) {
      recorder_.record_step(mode.number, values_of(mode.shape->download(), mode.number), mode.is_last);
    };
    end_setup();
    find_modes(job_, problem);
    record_matrix(problem.equations.stiffness);
  }

 private:
  /// The first solve stops at a residual that is small beside the curl of the boundary values alone. Where those are
  /// mostly a gradient, that dwarfs the currents. So x is corrected until its residual is small beside these.
  SolveResult refine(LinearSolver& solver, const Array<double>& load, Array<double>& x, Array<double>& r) {
    Dofs& dofs = *forms_.dofs();
    SolveResult total{true, 0, 0, {}};
    Array<double> correction;
    for (double last = std::numeric_limits<double>::infinity(); total.converged;) {
      solver.matrix().apply_to_all_rows(x, r);
      const double target = input_.solver.rtol * two_norm(dofs, r);
      blend(r, 1, load, -1);
      dofs.zero_fixed(r);
      const double noise = solver.round_off_floor(x) / 100;
      if (two_norm(dofs, r) <= std::max(100 * target, 10 * noise)) break;
      if (curl_free_) curl_free_->remove_from_load(r);  // rounding has left a part that no field can balance
      const double norm = two_norm(dofs, r);
      if (!(norm > 0 && norm < last / 2)) break;
      last = norm;
      if (correction.size() == 0) correction = dofs.zeros<double>();
      const int before = total.iterations;
      total = solver.solve(r, correction, std::clamp(std::max(target, noise) / norm, input_.solver.rtol, 0.1));
      total.iterations += before;
      add_multiple(x, 1, correction);
    }
    return total;
  }

  void end_setup() {
    if (curl_free_) curl_free_->prepare();
    job_.backend.device().synchronize();
    job_.mesh.communicator.barrier();
    job_.summary.seconds.setup += clock_.lap() - (job_.backend.compile_seconds() - compiled_before_);
  }

  void announce_projection(double removed) const {
    const double whole = forms_.squared_current();
    const double share = whole > 0 ? std::sqrt(removed * curl_free_->mass_scale() / whole) / forms_.scale() : 0;
    const int harmonic = curl_free_->harmonic_count();
    log_line("source", fmt::format("projecting out the gradients and {} removed {:.3g} of its L2 norm",
                                   counted(harmonic, "harmonic field"), share));
    if (share > 0.01)
      log::notice(
          fmt::format("{:.3g}% of current_density does not flow in closed loops, so it makes no field and was "
                      "removed; check its divergence, and that it leaves only through a wall that it returns by",
                      100 * share));
  }

  NodalValues values_of(const std::vector<double>& unknowns, double time) {
    return {forms_.nodes(input_.degree.value).get(), unknowns, 3, time, &forms_.dofs()->space()};
  }

  void record_matrix(const Form& form) {
    if (input_.output.matrix) recorder_.record_matrix(Assembler(form).assemble(1 / forms_.scale()));
  }

  Job& job_;
  const Case& input_;
  const MaxwellModel& model_;
  Recorder& recorder_;
  Stopwatch clock_;
  double compiled_before_ = job_.backend.compile_seconds();
  MaxwellForms forms_;
  std::optional<CurlFreeFields> curl_free_;
};

}  // namespace

void run_maxwell(Job& job) {
  const Stopwatch binding;
  const Case input = job.input.analysis == Analysis::modal ? unloaded_case(job.input) : job.input;
  const MaxwellModel model = bind_maxwell_model(input, job.mesh);
  Recorder recorder(job, maxwell_observables(model));
  if (job.check_only) return;
  job.summary.seconds.setup += binding.seconds();
  try {
    MaxwellAnalysis analysis(job, model, recorder);
    job.input.analysis == Analysis::modal ? analysis.solve_modal() : analysis.solve_steady();
  } catch (const BadDiagonal&) {
    explain_bad_numbers(model);
  }
}

}  // namespace lobatto
