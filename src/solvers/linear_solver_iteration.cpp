// How a LinearSolver iterates and judges its residuals. linear_solver.cpp sets its preconditioner up.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "base/log.h"
#include "base/phase.h"
#include "kernels/loops/krylov.h"
#include "operators/vector_updates.h"
#include "solvers/krylov/divergence.h"
#include "solvers/krylov/gmres.h"
#include "solvers/krylov/petsc_system.h"
#include "solvers/linear_solver.h"
#include "solvers/warm_start.h"

namespace lobatto {
namespace {

constexpr double epsilon = std::numeric_limits<double>::epsilon();

/// An FP32 preconditioner has stalled when this many iterations have not halved the residual.
constexpr int patience = 50;

/// Large enough that graded meshes and everyday contrasts are judged by rtol alone.
constexpr double weak_row_slack = 1e3;

/// For a residual that is no more than the effect of rounding x. The relative error in x is then only some hundreds of
/// epsilons times the relative residual, so even a relative residual far above 1 is acceptable, up to a limit.
SolveResult judge_round_off(int iterations, double relative_residual) {
  if (relative_residual > 1e6) {
    log::notice("the operator is singular to double precision: round-off swamps the loads");
    return {false, iterations, relative_residual, StopReason::breakdown};
  }
  return {true, iterations, relative_residual, StopReason::round_off};
}

SolveResult give_up(SolveResult result, bool meets_rtol) {
  if (meets_rtol) log::notice("the residual is under rtol, but not yet small where the coefficients are smallest");
  return result;
}

/// Whether x is nearer than 0 to the solution for `factor` b, in the energy norm. The solution on a coarser mesh is far
/// nearer, though its residual may well be larger than b. Collective.
bool lowers_energy(const Dofs& dofs, double factor, const Array<double>& b, const Array<double>& x,
                   const Array<double>& residual) {
  const double work = factor * dofs.dot(b, x);
  return std::abs(dofs.dot(residual, x)) < work / 2;
}

/// A weak target of 0 is none.
double tighter(double target, double weak_target) { return weak_target > 0 ? std::min(target, weak_target) : target; }

}  // namespace

// Some of a set-up runs on the host, so it is worth more iterations on a GPU.
int LinearSolver::set_up_cost() const { return matrix_.test().device().is_host() ? 20 : 40; }

int LinearSolver::rebuilding_cost() {
  if (is_inherited_) return warm_->rebuilding_cost;
  return memory_.method > 0 ? static_cast<int>(std::ceil(choice_->set_up_iterations(memory_.method))) : set_up_cost();
}

int LinearSolver::allowance(double reduction) {
  if (!memory_.is_stale || !(preconditioner_ || petsc_)) return settings_.max_iterations;
  const double per_digit = memory_.iterations_per_digit > 0 ? memory_.iterations_per_digit : 2;
  return static_cast<int>(
      std::min<double>(settings_.max_iterations, rebuilding_cost() - 2 * per_digit * std::log10(reduction)));
}

void LinearSolver::note_convergence_rate(int iterations, double reduction) {
  if (!(reduction < 0.5) || !(preconditioner_ || petsc_)) return;
  const double digits = -std::log10(std::max(reduction, epsilon));
  if (memory_.iterations_per_digit == 0) memory_.iterations_per_digit = iterations / digits;
  // The first digits come fastest, so a margin is left.
  memory_.extra_iterations += std::max(0.0, iterations - 1.5 * memory_.iterations_per_digit * digits - 1);
}

void LinearSolver::rest() {
  is_resting_ = is_resting_ || krylov_;
  krylov_.reset();
}

SolveResult LinearSolver::solve(const Array<double>& b, Array<double>& x, double rtol) {
  const Phase phase("Solve");
  return warm_ ? solve_warm(b, x, rtol) : solve_from(Start::zero, b, x, rtol);
}

SolveResult LinearSolver::solve_from(Start start, const Array<double>& b, Array<double>& x, double rtol) {
  const double size = one_norm(matrix_.test(), b);
  if (start == Start::zero || size == 0) x.zero();
  if (size == 0) return {true, 0, 0, StopReason::rtol};
  if (std::exchange(is_resting_, false)) start_iteration();
  if (memory_.is_stale) ++memory_.stale_solves;
  if (is_set_up()) change_over(faster_method(0), "there are many solves");
  if (memory_.is_stale && !is_inherited_ && (memory_.extra_iterations > rebuilding_cost() || !is_set_up())) refresh();
  if (!krylov_ && !petsc_) return {false, 0, 1, StopReason::breakdown};
  // A power of two changes no digit, and keeps the squares in norms and dot products within range.
  const double factor = std::ldexp(1, -std::max(std::ilogb(size), std::numeric_limits<double>::min_exponent));
  SolveResult result = solve_scaled(start, factor, b, x, rtol);
  ++memory_.solves;
  log::end_progress();
  rescale(x, 1 / factor);
  return result;
}

SolveResult LinearSolver::solve_scaled(Start start, double factor, const Array<double>& b, Array<double>& x,
                                       double rtol) {
  set_multiple(residual_, factor, b);
  const double reference = two_norm(*system_.form.test, residual_);
  double target = std::max(rtol, epsilon) * reference;
  int iterations = 0;
  double norm = reference;
  const auto start_from_zero = [&] {
    x.zero();
    set_multiple(residual_, factor, b);
    norm = reference;
  };
  if (start == Start::guess) {
    rescale(x, factor);
    norm = recompute_residual(factor, b, x);
  }
  if (start == Start::guess && !(norm < reference) &&
      !(uses_cg() && lowers_energy(matrix_.test(), factor, b, x, residual_)))
    start_from_zero();
  // Even a guess that meets the target is improved tenfold. Its residual may be smooth, and hide a large error.
  while (true) {
    const int before = iterations;
    Ending ending = petsc_ ? iterate_with_petsc(x, std::min(0.1, target / norm), iterations)
                           : iterate(x, norm, std::min(target, norm / 10), reference, iterations);
    const double last_norm = std::exchange(norm, recompute_residual(factor, b, x));
    const auto result = [&](bool converged, StopReason reason) {
      return SolveResult{converged, iterations, norm / reference, reason};
    };
    if (!std::isfinite(norm)) return result(false, StopReason::breakdown);
    note_convergence_rate(iterations - before, norm / last_norm);
    memory_.iterations += iterations - before;

    const double weak_target = target_for_weak_rows(x, rtol);
    const bool settled = ending == Ending::reached && target <= 2 * weak_target;
    const bool meets_rtol = norm <= rtol * reference;
    if (meets_rtol && (settled || norm <= weak_target)) return result(true, StopReason::rtol);
    if (settled) measure_diagonal();
    if (settled && norm <= round_off_floor(x)) return judge_round_off(iterations, norm / reference);
    target = tighter(target, weak_target);

    if (iterations >= settings_.max_iterations) ending = Ending::out_of_iterations;
    if (std::min(norm, last_norm) > divergent_growth * reference * unscaled_growth()) ending = Ending::diverged;
    const bool advanced = ending <= Ending::advanced && iterations > before;
    if (!advanced && (iterations >= settings_.max_iterations || !recover(ending)))
      return give_up(result(false, reason_for(ending)), meets_rtol && !is_inherited_);
    if (ending == Ending::diverged) start_from_zero();
  }
}

double LinearSolver::unscaled_growth() const {
  if (preconditioner_ || petsc_ || rough_diagonal_.harmonic_mean() == 0) return 1;
  return std::max(1.0, std::sqrt(rough_diagonal_.mean() / rough_diagonal_.harmonic_mean()));
}

StopReason LinearSolver::reason_for(Ending failure) {
  switch (failure) {
    case Ending::out_of_iterations: return StopReason::max_iterations;
    case Ending::stagnated: return StopReason::stagnation;
    case Ending::diverged: return StopReason::divergence;
    default: return StopReason::breakdown;
  }
}

LinearSolver::Ending LinearSolver::iterate(Array<double>& x, double norm, double target, double reference,
                                           int& iterations) {
  const bool may_stall =
      is_multilevel() && (settings_.mixed_precision || (system_.may_give_up && system_.may_give_up()));
  double to_halve = std::numeric_limits<double>::infinity();  // the first step can raise the residual a lot
  const int first = iterations;
  const int allowed = allowance(target / norm);
  int last_halving = iterations;
  DivergenceWatch watch(reference * unscaled_growth(), uses_cg() ? 0 : Gmres::longest_cycle, settings_.max_iterations);
  Forecast forecast;
  const auto end = [&](Ending ending) {
    krylov_->finish(x);
    return ending;
  };
  for (krylov_->restart(norm); krylov_->residual_norm() > target; ++iterations) {
    if (iterations >= settings_.max_iterations) return end(Ending::out_of_iterations);
    if ((may_stall && iterations - last_halving > patience) || iterations - first >= allowed)
      return end(Ending::stalled);
    faster_ = faster_method(forecast.iterations_to(target));
    if (faster_) return end(Ending::outpaced);
    if (!krylov_->iterate(x, residual_)) return end(Ending::broke_down);
    forecast.observe(krylov_->residual_norm());
    log::progress(fmt::format("iteration {}: residual {:.2e}", iterations + 1, krylov_->residual_norm() / reference));
    if (const auto trend = watch.observe(krylov_->residual_norm()); trend != DivergenceWatch::Trend::hopeful) {
      ++iterations;
      return end(trend == DivergenceWatch::Trend::growing ? Ending::diverged : Ending::stagnated);
    }
    if (krylov_->residual_norm() > to_halve / 2) continue;
    to_halve = krylov_->residual_norm();
    last_halving = iterations;
  }
  return end(Ending::reached);
}

LinearSolver::Ending LinearSolver::iterate_with_petsc(Array<double>& x, double reduction, int& iterations) {
  Dofs& dofs = matrix_.test();
  std::vector<double> residual(dofs.owned_size());
  std::vector<double> correction(dofs.owned_size());
  download_owned(dofs, residual_, residual);
  const int allowed = std::min(allowance(reduction), settings_.max_iterations - iterations);
  const PetscKrylov::Outcome outcome = petsc_->solve(residual, correction, reduction, allowed);
  iterations += outcome.iterations;
  upload_owned(dofs, correction, residual_);
  add_multiple(x, 1, residual_);
  if (outcome.trend == DivergenceWatch::Trend::growing) return Ending::diverged;
  if (outcome.trend == DivergenceWatch::Trend::stagnant) return Ending::stagnated;
  if (outcome.broke_down) return Ending::broke_down;
  if (memory_.is_stale && outcome.iterations >= allowed) return Ending::stalled;
  // A KSP may judge by another norm, or by none. That x has stopped changing shows that the rest is round-off.
  return two_norm(*system_.form.test, residual_) <= std::sqrt(epsilon) * two_norm(*system_.form.test, x)
             ? Ending::reached
             : Ending::advanced;
}

double LinearSolver::recompute_residual(double factor, const Array<double>& b, const Array<double>& x) {
  matrix_.apply(x, residual_);
  blend(residual_, factor, b, -1);
  return two_norm(*system_.form.test, residual_);
}

double LinearSolver::target_for_weak_rows(const Array<double>& x, double rtol) const {
  return weak_row_slack * std::max(rtol, epsilon) * rough_diagonal_.harmonic_mean() * two_norm(*system_.form.test, x);
}

double LinearSolver::round_off_floor(const Array<double>& x) const {
  // A row of a diffusion operator sums to about 0, so |A||x| is about twice the diagonal times |x|.
  return 10 * epsilon * 2 * rough_diagonal_.norm_of_product(x);
}

}  // namespace lobatto
