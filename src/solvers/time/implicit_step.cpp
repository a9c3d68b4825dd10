#include "solvers/time/implicit_step.h"

#include <cmath>
#include <utility>

#include "operators/vector_updates.h"

namespace lobatto {
namespace {

/// A system whose Jacobian is its capacity alone, for which the diagonal is preconditioner enough. Upwinding makes the
/// capacity of a system with convection unsymmetric.
class CapacitySystem final : public NonlinearSystem {
 public:
  CapacitySystem(TransientSystem& system, const LinearSolver& whole)
      : solver(whole.convection().value_or(whole.form()), nullptr,
               {.rtol = 1e-11,
                .max_iterations = 5000,
                .krylov = whole.convection() ? KrylovMethod::gmres : KrylovMethod::cg,
                .preconditioner = PreconditionerKind::jacobi}),
        system_(&system) {}

  void residual(const Array<double>& x, Array<double>& r) override { system_->residual(x, r); }
  void linearize(const Array<double>& /*x*/) override {
    solver.operator_changed();
    std::exchange(is_prepared_, true) ? solver.refresh() : solver.prepare();
  }

  LinearSolver solver;

 private:
  TransientSystem* system_;
  bool is_prepared_ = false;
};

}  // namespace

void TransientSystem::find_jump(const Dofs& dofs, double time, const Array<double>& x, Array<double>& jump) {
  jump.copy_from(x);
  dofs.zero_fixed(jump);
  add_multiple(jump, -1, x);
  add_multiple(jump, 1, fixed_values(time));
}

ImplicitStep::ImplicitStep(TransientSystem& system, LinearSolver& solver, bool is_linear, Array<double> x)
    : system_(&system),
      solver_(&solver),
      dofs_(&solver.matrix().test()),
      is_linear_(is_linear),
      newton_(system, solver),
      earlier_(solver.matrix()),
      x_(std::move(x)) {
  for (Array<double>* vector : {&storage_, &trial_, &inner_storage_, &trial_storage_, &carried_, &scratch_})
    *vector = dofs_->zeros<double>();
  dofs_->backend().prepare();
}

void ImplicitStep::set_stage(const Stage& stage) {
  stage_ = stage;
  system_->set_stage(stage, x_, carried_);
}

void ImplicitStep::stage_present(double time, double shift) {
  set_multiple(carried_, -1, storage_);
  set_stage({time, time, shift});
}

double ImplicitStep::stage_instant(double time, double shift) {
  carried_.zero();
  set_stage({time, time, 1e20 * shift});
  return stage_.shift;
}

void ImplicitStep::take_rate(double time, double shift, const Array<double>& rate) {
  const double huge = stage_instant(time, shift);
  system_->residual(x_, storage_);
  solver_->matrix().apply_to_all_rows(rate, storage_);
  rescale(storage_, 1 / huge);
}

void ImplicitStep::find_first_storage(double shift, const std::function<void(Array<double>&)>& residual) {
  const double moment = 1e-6 / shift;
  Array<double>& rate = inner_storage_;
  rate.copy_from(system_->fixed_values(2 * moment));
  blend(rate, -1 / moment, system_->fixed_values(moment), 1 / moment);
  take_rate(0, shift, rate);
  stage_present(0, shift);
  residual(scratch_);
  dofs_->zero_fixed(scratch_);
  if (!std::isfinite(one_norm(*dofs_, scratch_))) return storage_.zero();  // the first step will fail, and say why

  const double huge = stage_instant(0, shift);
  CapacitySystem capacity(*system_, *solver_);
  capacity.residual(x_, trial_);
  try {
    capacity.linearize(x_);
  } catch (const BadDiagonal&) {
    return storage_.zero();
  }
  work_.iterations += capacity.solver.solve(scratch_, trial_).iterations;
  add_multiple(rate, -huge, trial_);
  take_rate(0, shift, rate);
}

void ImplicitStep::take_jump(double time, double shift) {
  system_->find_jump(*dofs_, time, x_, scratch_);
  const double size = one_norm(*dofs_, system_->fixed_values(time)) + one_norm(*dofs_, x_) * 1e-6;
  if (!(one_norm(*dofs_, scratch_) > 1e-9 * size)) return;
  stage_instant(time, shift);
  CapacitySystem capacity(*system_, *solver_);
  trial_.copy_from(x_);
  // If it does not converge, the next stage takes whatever is left of the jump.
  work_.iterations +=
      Newton(capacity, capacity.solver)
          .solve(trial_, {.max_iterations = 200, .linear = is_linear_, .line_search = LineSearch::energy}, &scratch_)
          .solve.iterations;
  x_.swap(trial_);
}

NewtonResult ImplicitStep::attempt(const Tableau& tableau, const Span& span) {
  const bool has_first_rate = tableau.inner_weight != 0;
  if (!has_first_rate) {
    // Only the error estimate needs it. It is taken a moment later, since data may be singular at the start.
    carried_.zero();
    set_stage({span.start, span.start + 0.01 * span.length, span.shift});
    system_->residual(x_, storage_);
    rescale(storage_, -1);
    if (!std::isfinite(one_norm(*dofs_, storage_))) storage_.zero();
  }
  set_multiple(carried_, tableau.inner_weight / own_weight, storage_);
  set_stage({span.start, span.start + tableau.inner_time * span.length, span.shift});
  trial_.copy_from(x_);
  NewtonResult inner = solve_stage(0);
  if (!inner.solve.converged) return inner;
  find_storage(inner_storage_);

  set_multiple(carried_, tableau.weights[0] / own_weight, storage_);
  add_multiple(carried_, tableau.weights[1] / own_weight, inner_storage_);
  set_stage({span.start, span.last, span.shift});
  Array<double>& inner_x = trial_storage_;
  inner_x.copy_from(trial_);
  // The line through the last two values, unless that leaves the laws' range.
  if (has_first_rate) blend(trial_, 1 - 1 / tableau.inner_time, x_, 1 / tableau.inner_time);
  NewtonResult last = solve_stage(inner.first_norm);
  if (!last.solve.converged && has_first_rate) {
    trial_.copy_from(inner_x);
    last = solve_stage(inner.first_norm);
  }
  if (!last.solve.converged) return last;
  scratch_.copy_from(inner_x);
  add_multiple(scratch_, tableau.inner_time - 1, x_);
  add_multiple(scratch_, -tableau.inner_time, trial_);
  find_storage(trial_storage_);
  return last;
}

NewtonResult ImplicitStep::solve_stage(double reference) {
  system_->find_jump(*dofs_, stage_.time, trial_, scratch_);
  if (std::exchange(earlier_shift_, stage_.shift) != stage_.shift) earlier_.jacobian_changed();
  // If Newton's method needs more iterations than this, a shorter step is cheaper.
  NewtonSettings settings{
      .max_iterations = 40, .linear = is_linear_, .line_search = LineSearch::energy, .reference = reference};
  // A checkpoint does not hold the earlier solves, so with them a restart would not repeat the bits.
  if (!solver_->settings().deterministic) settings.earlier = &earlier_;
  NewtonResult result = newton_.solve(trial_, settings, &scratch_);
  work_.iterations += result.solve.iterations;
  if (!is_linear_) work_.newton_iterations += result.iterations;
  return result;
}

void ImplicitStep::find_storage(Array<double>& storage) {
  system_->stored_since_start(trial_, storage);
  add_multiple(storage, -1, carried_);
}

// That is a midpoint rule, so it is compared with the same rule on either side of the inner stage.
void ImplicitStep::find_capacity_error(double inner_time) {
  Array<double> inner = dofs_->zeros<double>();
  Array<double> stored = dofs_->zeros<double>();
  inner.swap(scratch_);
  add_multiple(inner, 1 - inner_time, x_);
  add_multiple(inner, inner_time, trial_);
  const Stage whole = stage_;
  const auto add_stored = [&](double sign, const Array<double>& x, double part_of_step) {
    // The stage's own time stays, and its start puts the capacity's time there.
    set_stage({std::lerp(whole.start, whole.time, 2 * part_of_step - 1), whole.time, whole.shift});
    system_->stored_since_start(x, stored);
    add_multiple(scratch_, sign / (3 * inner_time * (1 - inner_time)), stored);
  };
  add_stored(1, inner, inner_time / 2);
  add_stored(-1, inner, (1 + inner_time) / 2);
  add_stored(1, trial_, (1 + inner_time) / 2);
  add_stored(-1, trial_, 0.5);
}

// The embedded estimate e is large in the stiff modes, which the step has in fact damped. So it is filtered through
// (shift C + N')⁻¹ shift C.
const Array<double>* ImplicitStep::error(const Tableau& tableau) {
  system_->capacity_varies_in_time() ? find_capacity_error(tableau.inner_time) : scratch_.zero();
  add_multiple(scratch_, tableau.error_weights[0] / own_weight, storage_);
  add_multiple(scratch_, tableau.error_weights[1] / own_weight, inner_storage_);
  add_multiple(scratch_, tableau.error_weights[2] / own_weight, trial_storage_);
  Array<double>& estimate = inner_storage_;
  system_->linearize(trial_);
  for (int filter = 0; filter < tableau.error_filters; ++filter) {
    if (filter > 0) {
      constexpr double small = 1e-3;  // so that the difference is about linear
      blend(estimate, 1, trial_, small);
      system_->stored_since_start(estimate, scratch_);
      add_multiple(scratch_, -1, carried_);
      blend(scratch_, -1 / small, trial_storage_, 1 / small);
    }
    dofs_->zero_fixed(scratch_);
    if (!std::isfinite(one_norm(*dofs_, scratch_))) return nullptr;
    try {
      work_.iterations += solver_->solve(scratch_, estimate, 0.03).iterations;
    } catch (const BadDiagonal&) {
      return nullptr;
    }
  }
  return &estimate;
}

void ImplicitStep::accept() {
  x_.swap(trial_);
  storage_.swap(trial_storage_);
}

}  // namespace lobatto
