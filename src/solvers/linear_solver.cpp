#include "solvers/linear_solver.h"

#include <fmt/core.h>

#include <utility>

#include "base/error.h"
#include "base/log.h"
#include "base/phase.h"
#include "kernels/loops/krylov.h"
#include "operators/vector_updates.h"
#include "solvers/dense/blas_workspace.h"
#include "solvers/direct/factorised_cycle.h"
#include "solvers/krylov/conjugate_gradients.h"
#include "solvers/krylov/gmres.h"
#include "solvers/krylov/gmres_steps.h"
#include "solvers/krylov/petsc_system.h"

namespace lobatto {
namespace {

/// Its approximation is then of one block, on Dofs of its own, and `adapt` does the rest.
bool is_saddle_point(const LinearSystem& system) {
  return system.approximation && system.approximation->test != system.form.test;
}

/// The form whose diagonal gives the size of the rows. A saddle point's blocks off the diagonal have none, and would be
/// assembled to find that out.
Form diagonal_blocks(const LinearSystem& system) {
  if (!is_saddle_point(system)) return system.convection.value_or(system.form);
  return system.form.without([](const SubOperator& part) { return !part.diagonal; });
}

}  // namespace

double one_norm(const Dofs& dofs, const Array<double>& vector) {
  return dofs.sum(dofs.owned_size(), kernels::AbsoluteSum{{}, vector.data()})[0];
}

double two_norm(const Dofs& dofs, const Array<double>& vector) {
  const double square = dofs.dot(vector, vector);
  if (std::isnormal(square)) return std::sqrt(square);
  const double size = one_norm(dofs, vector);
  if (!std::isnormal(size)) return size;
  Array<double> scaled(dofs.device(), dofs.size());
  set_multiple(scaled, 1 / size, vector);
  return size * std::sqrt(dofs.dot(scaled, scaled));
}

LinearSolver::LinearSolver(LinearSystem system, const SolverSettings& settings, std::shared_ptr<WarmStart> warm)
    : system_(std::move(system)), settings_(settings), matrix_(system_.form), diagonal_(diagonal_blocks(system_)) {
  reserve_blas_workspace(system_.form.test->communicator());
  // A caller's own preconditioner may refer to its model, and its operator may be singular: a guess would then show in
  // the solution.
  if (!system_.preconditioner && !system_.adapt) warm_ = std::move(warm);
  if (!inherit_preconditioner()) choose_preconditioner();
}

void LinearSolver::choose_preconditioner() {
  const PreconditionerKind kind = settings_.preconditioner;
  if (is_multilevel() && !system_.preconditioner) smoother_ = choose_smoother(approximation(), settings_.smoother);
  if ((kind == PreconditionerKind::automatic || kind == PreconditionerKind::direct) &&
      (!system_.preconditioner || system_.to_factorise)) {
    const MethodChoice::FormAt form_at = std::bind_front(&LinearSolver::level, this);
    choice_.emplace(is_saddle_point(system_) ? approximation() : system_.form,
                    system_.preconditioner || system_.convection ? nullptr : form_at, smoother_.plan, settings_,
                    system_.convection.has_value());
  }
  memory_.method = choice_ ? choice_->first({}) : 0;
  replace_preconditioner();
}

const Form& LinearSolver::level(int degree) {
  if (!levels_.contains(degree)) levels_.emplace(degree, system_.coarse_forms(degree));
  return levels_.at(degree);
}

bool LinearSolver::is_multilevel() const {
  return !is_direct() && (system_.preconditioner || may_be_multigrid(settings_.preconditioner));
}

PreconditionerUsed LinearSolver::preconditioner_used() const {
  if (petsc_ && !preconditioner_ && settings_.preconditioner != PreconditionerKind::none) return {"petsc"};
  return preconditioner_of(settings_.preconditioner, memory_.method, system_.form.test->space().degree);
}

std::unique_ptr<Preconditioner> LinearSolver::make_preconditioner() {
  const Precision precision = settings_.mixed_precision ? Precision::fp32 : Precision::fp64;
  if (system_.convection && is_direct()) return make_direct(system_.form, choice_->plan(memory_.method));
  const auto adapted = [this](std::unique_ptr<Preconditioner> inner) {
    return inner && system_.adapt ? system_.adapt(std::move(inner)) : std::move(inner);
  };
  auto made = adapted(system_.preconditioner && !is_direct() ? system_.preconditioner(precision)
                                                             : named_preconditioner(precision));
  const bool is_cycle = is_multilevel() || settings_.preconditioner == PreconditionerKind::amg;
  if (!system_.convection || !is_cycle || settings_.krylov == KrylovMethod::petsc) return made;
  return make_gmres_steps(*system_.convection, std::move(made), adapted(make_jacobi(approximation())));
}

void LinearSolver::replace_preconditioner() {
  krylov_.reset();
  petsc_.reset();
  preconditioner_.reset();
  if (settings_.krylov != KrylovMethod::petsc) preconditioner_ = make_preconditioner();
}

std::unique_ptr<Preconditioner> LinearSolver::named_preconditioner(Precision precision) {
  if (settings_.preconditioner == PreconditionerKind::none) return nullptr;
  if (settings_.preconditioner == PreconditionerKind::jacobi) return make_jacobi(approximation());
  if (settings_.preconditioner == PreconditionerKind::amg) return make_assembled_amg(approximation());
  const std::shared_ptr<const Factorisation> plan = choice_ ? choice_->plan(memory_.method) : nullptr;
  if (is_direct()) return make_direct(system_.to_factorise ? system_.to_factorise() : approximation(), plan);
  if (!std::exchange(has_logged_smoother_, true) && system_.form.test->space().degree > 1)
    log::line("smoother", smoother_.plan.description);
  return make_multigrid(
      approximation(), [this](int degree) { return level(degree); }, precision, smoother_, memory_.is_robust, plan);
}

void LinearSolver::restore(const Memory& memory) {
  const int first = std::exchange(memory_, memory).method;
  // A restart may name another preconditioner, or have less memory.
  if (!choice_ || !choice_->is_free() || memory.method < 0 || !choice_->allows(memory.method)) memory_.method = first;
  const bool has_its_levels = !levels_.empty();  // it has not lost its approximation
  if (settings_.krylov == KrylovMethod::petsc) return;
  if ((has_its_levels || is_direct()) && !memory.is_robust && memory_.method == first) return;
  if (memory.is_robust) settings_.mixed_precision = false;
  replace_preconditioner();
}

void LinearSolver::prepare() {
  matrix_.prepare();
  residual_ = matrix_.test().zeros<double>();
  prepare_iteration();
}

void LinearSolver::prepare_iteration() {
  measure_diagonal();
  try {
    if (settings_.krylov != KrylovMethod::petsc) {
      prepare_preconditioner();
      return start_iteration();
    }
    // Most of PETSc's methods need a preconditioner that is linear to the last digits.
    settings_.mixed_precision = false;
    PetscKrylov::System system = petsc_system(system_.form, matrix_, [this] {
      preconditioner_ = make_preconditioner();
      prepare_preconditioner();
      return preconditioner_.get();
    });
    system.symmetric = system_.symmetric;
    petsc_ = std::make_unique<PetscKrylov>(std::move(system), matrix_.test().communicator());
  } catch (const Error& error) {
    if (error.status() == ExitStatus::out_of_resources && give_up_factorising("the factor does not fit the memory"))
      return;
    if (error.status() != ExitStatus::not_converged) throw;
    if (fall_back_to_definite() || give_up_factorising("the factorisation met a negative pivot")) return;
    if (may_change_method() &&
        change_over(choice_->rescue(memory_.method, settings_.max_iterations, demand()), "multigrid cannot be set up"))
      return;
    // Left for solve() to report as a breakdown, so that the run still writes its summary.
    log::notice("the operator is singular to double precision, so the preconditioner cannot be set up");
  } catch (const BadDiagonal&) {
    if (!fall_back_to_definite()) throw;
  }
}

bool LinearSolver::uses_cg() const {
  return settings_.krylov == KrylovMethod::cg && system_.symmetric && !memory_.indefinite;
}

void LinearSolver::start_iteration() {
  matrix_.test().backend().release_scratch();  // of the set-up, so that the iteration's vectors take its place
  if (uses_cg()) {
    krylov_ = std::make_unique<ConjugateGradients>(matrix_, preconditioner_.get());
  } else {
    krylov_ = std::make_unique<Gmres>(matrix_, preconditioner_.get(), system_.gmres_cycle);
  }
}

void LinearSolver::measure_diagonal() {
  if (!std::exchange(diagonal_is_stale_, false)) return;
  rough_diagonal_ = RoughDiagonal(matrix_.test(), diagonal_.assemble());
}

void LinearSolver::prepare_preconditioner() {
  if (is_inherited_) return;
  const Phase phase("PrecondSetup");
  try {
    if (preconditioner_) preconditioner_->prepare();
  } catch (const BadDiagonal&) {
    if (!settings_.mixed_precision || !strengthen("the coefficients span more than FP32 can hold")) throw;
  }
}

void LinearSolver::operator_changed() { memory_.is_stale = diagonal_is_stale_ = true; }

void LinearSolver::refresh() {
  const Phase phase("Setup");
  krylov_.reset();
  petsc_.reset();
  preconditioner_.reset();
  if (system_.before_refresh) system_.before_refresh();
  memory_.iterations_per_digit = memory_.extra_iterations = 0;
  replace_preconditioner();
  prepare_iteration();
  memory_.is_stale = false;
}

bool LinearSolver::fall_back_to_definite() {
  if (!system_.make_definite || !system_.make_definite()) return false;
  replace_preconditioner();
  prepare_iteration();
  return true;
}

std::optional<int> LinearSolver::faster_method(double iterations) {
  if (!may_change_method() || is_direct()) return std::nullopt;
  // One solve is no sign that more will follow.
  const double to_come = memory_.solves > 1 ? memory_.iterations * (memory_.solves - 1) / memory_.solves : 0;
  return choice_->cheaper(memory_.method, iterations + to_come, demand());
}

bool LinearSolver::change_over(std::optional<int> method, const char* reason) {
  if (!method) return false;
  const Phase phase("Setup");
  log::end_progress();
  log::line("solver", fmt::format("{}, so a factorisation takes over", reason));
  memory_.method = *method;
  memory_.solves = memory_.stale_solves = memory_.iterations = 0;
  memory_.iterations_per_digit = memory_.extra_iterations = 0;
  if (memory_.is_stale && preconditioner_ && is_set_up()) {
    refresh();
  } else {
    replace_preconditioner();
    prepare_iteration();
  }
  return true;
}

bool LinearSolver::give_up_factorising(const char* reason) {
  if (!may_change_method() || memory_.method == 0) return false;
  matrix_.test().backend().record_fallback(fmt::format("{}, so multigrid is used", reason));
  memory_.method = 0;
  memory_.cannot_factorise = true;
  replace_preconditioner();
  prepare_iteration();
  return true;
}

bool LinearSolver::strengthen(const std::string& reason) {
  if (!is_multilevel() || petsc_ || memory_.is_robust) return false;
  const bool was_mixed = std::exchange(settings_.mixed_precision, false);
  memory_.is_robust = true;
  const bool iterating = krylov_ != nullptr;
  krylov_.reset();
  preconditioner_.reset();
  preconditioner_ = make_preconditioner();
  try {
    preconditioner_->prepare();
  } catch (const BadDiagonal&) {
    settings_.mixed_precision = was_mixed;  // FP32 was not to blame
    memory_.is_robust = false;
    throw;
  }
  matrix_.test().backend().record_fallback(
      fmt::format("{}, so multigrid is set up again in FP64, with more care", reason));
  if (iterating) start_iteration();
  return true;
}

bool LinearSolver::recover(Ending ending) {
  if (is_inherited_) return false;  // solve_warm goes on with a preconditioner of its own
  if (ending == Ending::outpaced) return change_over(faster_, "the iteration is slow") && is_set_up();
  if ((ending == Ending::broke_down || ending == Ending::diverged) && !system_.definite && uses_cg()) {
    memory_.indefinite = true;
    start_iteration();
    return true;
  }
  if (memory_.is_stale) {
    refresh();
    return is_set_up();
  }
  if (fall_back_to_definite()) return is_set_up();
  if (system_.may_give_up && system_.may_give_up()) return false;

  const bool stalled = ending == Ending::stalled || ending == Ending::stagnated;
  const char* reason = stalled                      ? "the iteration stalled"
                       : ending == Ending::diverged ? "the iteration diverged"
                                                    : "the iteration broke down";
  const auto factorise_within = [&](double iterations) {
    return may_change_method() && change_over(choice_->rescue(memory_.method, iterations, demand()), reason);
  };
  // FP64 may be all that multigrid lacks, so it is tried before a factorisation that takes long.
  return (factorise_within(200) || strengthen(reason) || factorise_within(settings_.max_iterations)) && is_set_up();
}

}  // namespace lobatto
