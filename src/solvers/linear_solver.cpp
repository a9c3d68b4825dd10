#include "solvers/linear_solver.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "base/error.h"
#include "base/log.h"
#include "kernels/loops/krylov.h"
#include "solvers/petsc_system.h"

namespace lobatto {
namespace {

constexpr double epsilon = std::numeric_limits<double>::epsilon();

/// An FP32 preconditioner has stalled when this many iterations have not halved the residual.
constexpr int patience = 50;

/// Large enough that graded meshes and everyday contrasts are judged by rtol alone.
constexpr double weak_row_slack = 1e3;

/// A residual that comes from rounding x is noise of about that size in its gradients. The error in x itself is some
/// hundreds of epsilons times the relative residual, so that may be large, but not without limit.
SolveResult judge_round_off(int iterations, double relative_residual) {
  if (relative_residual > 1e6) {
    log::notice("the operator is singular to double precision: round-off swamps the loads");
    return {false, iterations, relative_residual, "breakdown"};
  }
  if (relative_residual > 1e-3)
    log::notice("the operator is nearly singular: where the solution is almost constant, its gradient has few digits");
  return {true, iterations, relative_residual, "round-off"};
}

}  // namespace

double one_norm(const Dofs& dofs, const Array<double>& vector) {
  return dofs.sum(dofs.owned_size(), kernels::AbsoluteSum{{}, vector.data()})[0];
}

LinearSolver::LinearSolver(Form form, CoarseForms coarse_forms, const SolverSettings& settings)
    : form_(std::move(form)),
      coarse_forms_(std::move(coarse_forms)),
      settings_(settings),
      matrix_(form_),
      diagonal_(form_) {
  if (settings_.preconditioner == PreconditionerKind::multigrid) smoother_ = choose_smoother(form_, settings_.smoother);
  if (settings_.krylov == KrylovMethod::cg) preconditioner_ = make_preconditioner();
}

std::unique_ptr<Preconditioner> LinearSolver::make_preconditioner() const {
  switch (settings_.preconditioner) {
    case PreconditionerKind::multigrid:
      return make_multigrid(form_, coarse_forms_, settings_.mixed_precision ? Precision::fp32 : Precision::fp64,
                            smoother_, careful_);
    case PreconditionerKind::jacobi: return make_jacobi(form_);
    case PreconditionerKind::amg: return make_assembled_amg(form_);
    case PreconditionerKind::none: break;
  }
  return nullptr;
}

void LinearSolver::prepare() {
  matrix_.prepare();
  measure_diagonal();
  residual_ = form_.test->zeros<double>();
  try {
    prepare_iteration();
  } catch (const Error& error) {
    if (error.status() != ExitStatus::not_converged) throw;
    // Left for solve() to report as a breakdown, so that the run still writes its summary.
    log::notice("the operator is singular to double precision, so the preconditioner cannot be set up");
  }
}

void LinearSolver::prepare_iteration() {
  if (settings_.krylov == KrylovMethod::petsc) {
    // Most of PETSc's methods need a preconditioner that is linear to the last digits.
    settings_.mixed_precision = false;
    const auto ours = [this] {
      preconditioner_ = make_preconditioner();
      prepare_preconditioner();
      return preconditioner_.get();
    };
    petsc_ = std::make_unique<PetscKrylov>(petsc_system(form_, matrix_, ours), form_.test->communicator());
  } else {
    prepare_preconditioner();
    cg_.emplace(matrix_, preconditioner_.get());
  }
}

void LinearSolver::measure_diagonal() {
  const Dofs& dofs = *form_.test;
  diagonal_entries_ = diagonal_.assemble();
  dofs.zero_fixed(diagonal_entries_);
  const auto [count, inverses] = dofs.sum(dofs.owned_size(), kernels::HarmonicSums{{}, diagonal_entries_.data()});
  weak_diagonal_ = count / inverses;
}

void LinearSolver::prepare_preconditioner() {
  try {
    if (preconditioner_) preconditioner_->prepare();
  } catch (const BadDiagonal&) {
    if (!settings_.mixed_precision || !strengthen("the coefficients span more than FP32 can hold")) throw;
  }
}

bool LinearSolver::strengthen(const std::string& reason) {
  if (settings_.preconditioner != PreconditionerKind::multigrid || petsc_ || careful_) return false;
  settings_.mixed_precision = false;
  careful_ = true;
  const bool iterating = cg_.has_value();
  cg_.reset();
  preconditioner_.reset();
  preconditioner_ = make_preconditioner();
  preconditioner_->prepare();  // if this throws too, FP32 was not to blame
  form_.test->backend().record_fallback(
      fmt::format("{}, so multigrid is set up again in FP64, with more care", reason));
  if (iterating) cg_.emplace(matrix_, preconditioner_.get());
  return true;
}

SolveResult LinearSolver::solve(const Array<double>& b, Array<double>& x) {
  x.zero();
  const double size = one_norm(*form_.test, b);
  if (size == 0) return {true, 0, 0, "rtol"};
  if (!cg_ && !petsc_) return {false, 0, 1, "breakdown"};
  // A power of two changes no digit, and keeps the squares in norms and dot products within range.
  const double factor = std::ldexp(1, -std::max(std::ilogb(size), std::numeric_limits<double>::min_exponent));
  SolveResult result = solve_scaled(factor, b, x);
  log::end_progress();
  x.device().for_each(x.size(), kernels::Scale<double, double>{{}, x.data(), 1 / factor, x.data()});
  return result;
}

SolveResult LinearSolver::solve_scaled(double factor, const Array<double>& b, Array<double>& x) {
  x.device().for_each(x.size(), kernels::Scale<double, double>{{}, residual_.data(), factor, b.data()});
  const double reference = norm_of(residual_);
  double target = std::max(settings_.rtol, epsilon) * reference;
  int iterations = 0;
  for (double norm = reference;;) {
    const int before = iterations;
    const Ending ending = petsc_ ? iterate_with_petsc(x, std::min(0.1, target / norm), iterations)
                                 : iterate(x, norm, std::min(target, norm / 10), reference, iterations);
    norm = recompute_residual(factor, b, x);
    const auto result = [&](bool converged, const char* reason) {
      return SolveResult{converged, iterations, norm / reference, reason};
    };
    if (!std::isfinite(norm)) return result(false, "breakdown");

    const double weak_target = target_for_weak_rows(x);
    const bool settled = ending == Ending::reached && target <= 2 * weak_target;
    const bool meets_rtol = norm <= settings_.rtol * reference;
    if (meets_rtol && (settled || norm <= weak_target)) return result(true, "rtol");
    if (settled && norm <= round_off_floor(x)) return judge_round_off(iterations, norm / reference);
    if (weak_target > 0) target = std::min(target, weak_target);

    const bool ran_out = iterations >= settings_.max_iterations;
    const bool advanced = (ending == Ending::reached || ending == Ending::advanced) && iterations > before;
    const char* trouble = ending == Ending::stalled ? "the iteration stalled" : "the iteration broke down";
    if (!ran_out && (advanced || strengthen(trouble))) continue;
    if (meets_rtol) log::notice("the residual is under rtol, but not yet small where the coefficients are smallest");
    return result(false, ran_out ? "max_iterations" : "breakdown");
  }
}

LinearSolver::Ending LinearSolver::iterate(Array<double>& x, double norm, double target, double reference,
                                           int& iterations) {
  const bool may_stall = settings_.mixed_precision && settings_.preconditioner == PreconditionerKind::multigrid;
  double to_halve = std::numeric_limits<double>::infinity();  // the first step can raise the residual a lot
  int last_halving = iterations;
  for (cg_->restart(norm); cg_->residual_norm() > target; ++iterations) {
    if (iterations >= settings_.max_iterations) return Ending::out_of_iterations;
    if (may_stall && iterations - last_halving > patience) return Ending::stalled;
    if (!cg_->iterate(x, residual_)) return Ending::broke_down;
    log::progress(fmt::format("iteration {}: residual {:.2e}", iterations + 1, cg_->residual_norm() / reference));
    if (cg_->residual_norm() > to_halve / 2) continue;
    to_halve = cg_->residual_norm();
    last_halving = iterations;
  }
  return Ending::reached;
}

LinearSolver::Ending LinearSolver::iterate_with_petsc(Array<double>& x, double reduction, int& iterations) {
  Dofs& dofs = *form_.test;
  std::vector<double> residual(dofs.owned_size());
  std::vector<double> correction(dofs.owned_size());
  download_owned(dofs, residual_, residual);
  const PetscKrylov::Outcome outcome =
      petsc_->solve(residual, correction, reduction, settings_.max_iterations - iterations);
  iterations += outcome.iterations;
  upload_owned(dofs, correction, residual_);
  dofs.device().for_each(x.size(), kernels::Combine<double>{{}, 1, residual_.data(), 1, x.data()});
  if (outcome.broke_down) return Ending::broke_down;
  // A KSP may judge by another norm, or by none. That x has stopped changing shows that the rest is round-off.
  return norm_of(residual_) <= std::sqrt(epsilon) * norm_of(x) ? Ending::reached : Ending::advanced;
}

double LinearSolver::norm_of(const Array<double>& vector) const { return std::sqrt(form_.test->dot(vector, vector)); }

double LinearSolver::recompute_residual(double factor, const Array<double>& b, const Array<double>& x) {
  matrix_.apply(x, residual_);
  x.device().for_each(x.size(), kernels::Combine<double>{{}, factor, b.data(), -1, residual_.data()});
  return norm_of(residual_);
}

double LinearSolver::target_for_weak_rows(const Array<double>& x) const {
  return weak_row_slack * std::max(settings_.rtol, epsilon) * weak_diagonal_ * norm_of(x);
}

double LinearSolver::round_off_floor(const Array<double>& x) const {
  // A row of a diffusion operator sums to about 0, so |A||x| is about twice the diagonal times |x|.
  const Dofs& dofs = *form_.test;
  return 10 * epsilon * 2 *
         std::sqrt(dofs.sum(dofs.owned_size(), kernels::WeightedSquare{{}, diagonal_entries_.data(), x.data()})[0]);
}

}  // namespace lobatto
