#include "solvers/linear_solver.h"

#include <fmt/core.h>

#include <cmath>
#include <limits>
#include <utility>

#include "base/log.h"
#include "kernels/loops/krylov.h"
#include "solvers/petsc_system.h"

namespace lobatto {
namespace {

constexpr double epsilon = std::numeric_limits<double>::epsilon();

/// An FP32 preconditioner has stalled when this many iterations have not halved the residual.
constexpr int patience = 50;

}  // namespace

LinearSolver::LinearSolver(Form form, CoarseForms coarse_forms, const SolverSettings& settings)
    : form_(std::move(form)),
      coarse_forms_(std::move(coarse_forms)),
      settings_(settings),
      matrix_(form_),
      diagonal_(form_) {
  if (settings_.krylov == KrylovMethod::cg) preconditioner_ = make_preconditioner();
}

std::unique_ptr<Preconditioner> LinearSolver::make_preconditioner() const {
  switch (settings_.preconditioner) {
    case PreconditionerKind::multigrid:
      return make_multigrid(form_, coarse_forms_, settings_.mixed_precision ? Precision::fp32 : Precision::fp64,
                            careful_);
    case PreconditionerKind::jacobi: return make_jacobi(form_);
    case PreconditionerKind::amg: return make_assembled_amg(form_);
    case PreconditionerKind::none: break;
  }
  return nullptr;
}

void LinearSolver::prepare() {
  matrix_.prepare();
  if (settings_.krylov == KrylovMethod::petsc) {
    settings_.mixed_precision =
        false;  // most of PETSc's methods need a preconditioner that is linear to the last digits
    petsc_ = std::make_unique<PetscKrylov>(petsc_system(form_, matrix_,
                                                        [this] {
                                                          preconditioner_ = make_preconditioner();
                                                          prepare_preconditioner();
                                                          return preconditioner_.get();
                                                        }),
                                           form_.test->communicator());
  } else {
    prepare_preconditioner();
    cg_.emplace(matrix_, preconditioner_.get());
  }
  residual_ = form_.test->zeros<double>();
}

void LinearSolver::prepare_preconditioner() {
  try {
    if (preconditioner_) preconditioner_->prepare();
  } catch (const BadDiagonal&) {
    inverse_of<double>(diagonal_.assemble(), *form_.test);  // throws unless FP32 is to blame
    if (!strengthen("the coefficients span more than FP32 can hold")) throw;
  }
}

bool LinearSolver::strengthen(const std::string& reason) {
  if (settings_.preconditioner != PreconditionerKind::multigrid || petsc_ || careful_) return false;
  form_.test->backend().record_fallback(
      fmt::format("{}, so multigrid is set up again in FP64, with more care", reason));
  settings_.mixed_precision = false;
  careful_ = true;
  const bool iterating = cg_.has_value();
  cg_.reset();
  preconditioner_.reset();
  preconditioner_ = make_preconditioner();
  preconditioner_->prepare();
  if (iterating) cg_.emplace(matrix_, preconditioner_.get());
  return true;
}

SolveResult LinearSolver::solve(const Array<double>& b, Array<double>& x) {
  x.zero();
  residual_.copy_from(b);
  const double reference = std::sqrt(form_.test->dot(b, b));
  if (reference == 0) return {true, 0, 0, "rtol"};

  SolveResult result;
  const auto finish = [&](bool converged, const char* reason) {
    log::end_progress();
    result.converged = converged;
    result.reason = reason;
    return result;
  };
  for (double norm = reference;;) {
    const double target = std::max(settings_.rtol, epsilon) * reference;
    const int before = result.iterations;
    const Ending ending = petsc_ ? iterate_with_petsc(x, std::min(0.1, target / norm), result.iterations)
                                 : iterate(x, norm, std::min(target, norm / 10), reference, result.iterations);
    norm = recompute_residual(b, x);
    result.relative_residual = norm / reference;
    if (norm <= settings_.rtol * reference) return finish(true, "rtol");
    if (!std::isfinite(norm)) return finish(false, "breakdown");
    if (ending == Ending::reached && norm <= round_off_floor(x)) return finish(true, "round-off");
    if (result.iterations >= settings_.max_iterations) return finish(false, "max_iterations");
    if (ending == Ending::reached && result.iterations > before) continue;
    if (!strengthen(ending == Ending::stalled ? "the iteration stalled" : "the iteration broke down"))
      return finish(false, "breakdown");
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
  return iterations < settings_.max_iterations ? Ending::reached : Ending::out_of_iterations;
}

double LinearSolver::recompute_residual(const Array<double>& b, const Array<double>& x) {
  matrix_.apply(x, residual_);
  x.device().for_each(x.size(), kernels::Combine<double>{{}, 1, b.data(), -1, residual_.data()});
  return std::sqrt(form_.test->dot(residual_, residual_));
}

double LinearSolver::round_off_floor(const Array<double>& x) {
  // A row of a diffusion operator sums to about 0, so |A||x| is about twice the diagonal times |x|.
  const Array<double> diagonal = diagonal_.assemble();
  const Dofs& dofs = *form_.test;
  return 10 * epsilon * 2 *
         std::sqrt(dofs.sum(dofs.owned_size(), kernels::WeightedSquare{{}, diagonal.data(), x.data()})[0]);
}

}  // namespace lobatto
