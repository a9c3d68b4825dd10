// How a LinearSolver starts from what an earlier one has left, and leaves the same to the next.
#include <algorithm>
#include <utility>

#include "base/phase.h"
#include "solvers/linear_solver.h"
#include "solvers/warm_start.h"

namespace lobatto {

bool LinearSolver::inherit_preconditioner() {
  if (!warm_) return false;
  std::shared_ptr<Preconditioner> kept = std::exchange(warm_->preconditioner, nullptr);
  const bool is_paused = warm_->solvers_to_pause > 0;
  warm_->solvers_to_pause -= is_paused ? 1 : 0;
  if (!kept || is_paused || warm_->memory.extra_iterations > warm_->rebuilding_cost) return false;
  preconditioner_ = std::move(kept);
  memory_ = warm_->memory;
  memory_.is_stale = is_inherited_ = true;
  return true;
}

void LinearSolver::disinherit() {
  const Phase phase("Setup");
  krylov_.reset();
  preconditioner_.reset();
  memory_ = {};
  is_inherited_ = false;
  choose_preconditioner();
  prepare_iteration();
}

// Whatever fails is tried again as a solver without a warm start would, each time with all of max_iterations.
SolveResult LinearSolver::solve_warm(const Array<double>& b, Array<double>& x, double rtol) {
  warm_->preconditioner.reset();                            // so that its memory is freed if it is replaced
  const bool is_first = !std::exchange(has_solved_, true);  // later solves are corrections, or have other loads
  const bool has_guess = is_first && warm_->solutions.project(matrix_, system_.symmetric, b, x);
  Start start = has_guess ? Start::guess : Start::zero;
  SolveResult result = solve_from(start, b, x, rtol);
  const auto try_again = [&](Start from) {
    const int spent = result.iterations;
    result = solve_from(start = from, b, x, rtol);
    result.iterations += spent;
  };
  if (is_inherited_) {
    warm_->pause = warm_->solvers_to_pause = result.converged ? 0 : std::clamp(2 * warm_->pause, 1, 16);
    if (!result.converged) {
      disinherit();
      try_again(Start::guess);
    }
  }
  if (!result.converged && start == Start::guess) try_again(Start::zero);
  if (!result.converged) return result;

  if (is_first) warm_->solutions.add(matrix_.test(), x);
  if (!petsc_ && (is_inherited_ || memory_.iterations > 0)) {
    warm_->preconditioner = preconditioner_;
    warm_->memory = memory_;
    warm_->rebuilding_cost = rebuilding_cost();
  }
  return result;
}

}  // namespace lobatto
