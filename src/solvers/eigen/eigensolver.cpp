#include "solvers/eigen/eigensolver.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "base/error.h"
#include "base/log.h"
#include "base/phase.h"
#include "base/stopwatch.h"
#include "operators/diagonal.h"
#include "operators/vector_updates.h"
#include "solvers/dense/blas_workspace.h"
#include "solvers/eigen/search_space.h"

namespace lobatto {
namespace {

Index free_count(const Dofs& dofs) {
  const auto fixed = std::lower_bound(dofs.fixed().begin(), dofs.fixed().end(), dofs.owned_size());
  return dofs.communicator().sum(dofs.owned_size() - (fixed - dofs.fixed().begin()));
}

/// The vectors beyond those wanted speed up the last of them, above all where it is one of a cluster.
int block_width(int count, Index unknowns) {
  return static_cast<int>(std::min(unknowns, Index{count} + std::max(3, count / 4)));
}

class Lobpcg {
 public:
  Lobpcg(const Eigenproblem& problem, int count, Index unknowns, const SolverSettings& settings)
      : problem_(&problem),
        count_(count),
        unknowns_(unknowns),
        settings_(settings),
        space_(problem, block_width(count, unknowns)) {}

  Eigenpairs run() {
    reserve_blas_workspace(problem_->stiffness.test->communicator());
    Diagonal diagonal(problem_->stiffness);
    if (!problem_->may_be_singular) preconditioner_ = problem_->preconditioner(0);  // to compile with the rest
    highest_ = space_.start(diagonal.assemble());
    // A compact body's first eigenvalue is about a thousand times this shift.
    const double across = std::pow(unknowns_, 1.0 / problem_->stiffness.test->space().mesh->dimension);
    if (problem_->may_be_singular) shift_ = std::max(1e-3 / (across * across), lowest_shift) * highest_;
    result_.setup_seconds = clock_.lap();
    result_.solve.reason = iterate();
    log::end_progress();
    result_.solve.converged = result_.solve.reason == StopReason::rtol || result_.solve.reason == StopReason::round_off;
    collect();
    return std::move(result_);
  }

 private:
  /// Relative to the highest eigenvalues. With a smaller shift, the coarsest level could not be factorised.
  static constexpr double lowest_shift = 1e-12;

  int wanted() const { return std::min(count_, static_cast<int>(space_.pairs().size())); }

  /// For an eigenvalue near 0, the residual is taken relative to the shift or to round-off.
  double relative_residual(const RitzPair& pair) const {
    return pair.residual / std::max({pair.value, shift_, pair.round_off});
  }

  /// The pairs whose residual is above both rtol and `slack` times its round-off floor.
  std::vector<int> unconverged(double slack) const {
    std::vector<int> found;
    for (int i = 0; i < std::ssize(space_.pairs()); ++i) {
      const RitzPair& pair = space_.pairs()[i];
      if (!(relative_residual(pair) <= settings_.rtol || pair.residual <= slack * pair.round_off)) found.push_back(i);
    }
    return found;
  }

  StopReason iterate() {
    const Phase phase("Solve");
    constexpr int patience = 10;
    SolveResult& solve = result_.solve;
    double to_halve = std::numeric_limits<double>::infinity();
    for (int last_halving = 0;; ++solve.iterations) {
      solve.relative_residual = 0;
      for (int i = 0; i < wanted(); ++i)
        solve.relative_residual = std::max(solve.relative_residual, relative_residual(space_.pairs()[i]));
      if (solve.relative_residual < to_halve / 2) {
        to_halve = solve.relative_residual;
        last_halving = solve.iterations;
      }
      // The floor is an estimate, so residuals that have come to rest near it have reached it.
      const std::vector<int> active = unconverged(solve.iterations - last_halving > patience ? 100 : 1);
      if (active.empty() || active[0] >= wanted())
        return solve.relative_residual <= settings_.rtol ? StopReason::rtol : StopReason::round_off;
      if (solve.iterations >= settings_.max_iterations) return StopReason::max_iterations;
      log::progress(fmt::format("iteration {}: {} of {} modes, residual {:.2e}", solve.iterations + 1, active[0],
                                wanted(), solve.relative_residual));

      const double top = space_.pairs().back().value;
      if (!prepare_preconditioner() || !space_.improve(active, preconditioner_.get())) return StopReason::breakdown;
      if (space_.pairs().empty()) return StopReason::breakdown;
      if (solve.iterations >= 4) reconsider_shift(top);
    }
  }

  bool prepare_preconditioner() {
    if (std::exchange(prepared_, true)) return true;
    const Phase phase("Setup");
    clock_.lap();
    if (!preconditioner_) preconditioner_ = problem_->preconditioner(shift_);
    try {
      if (preconditioner_) preconditioner_->prepare();
    } catch (const Error& error) {
      if (error.status() != ExitStatus::not_converged) throw;
      log::notice("the operator is singular to double precision, so the preconditioner cannot be set up");
      return false;
    }
    result_.setup_seconds += clock_.lap();
    return true;
  }

  /// A slender or partly soft body has its modes far below a compact one's, and a shift above them hides them from the
  /// preconditioner. Ritz values that still fall quickly may be on their way to 0.
  void reconsider_shift(double previous_top) {
    const RitzPair& top = space_.pairs().back();
    const double better = std::max(top.value / 100, lowest_shift * std::min(highest_, top.stiffness));
    if (better > shift_ / 30 || top.value < previous_top / 2 || top.value < 100 * top.round_off) return;
    shift_ = better;
    preconditioner_.reset();
    prepared_ = false;
  }

  void collect() {
    const std::vector<RitzPair> pairs = space_.pairs();
    std::vector<int> order(wanted());
    std::iota(order.begin(), order.end(), 0);
    const auto value_of = [&](int i) {
      const bool may_be_zero = problem_->may_be_singular && pairs[i].value <= pairs[i].residual + pairs[i].round_off;
      return may_be_zero ? 0 : pairs[i].value;
    };
    std::stable_sort(order.begin(), order.end(), [&](int a, int b) { return value_of(a) < value_of(b); });
    std::vector<Array<double>> vectors = space_.release();
    for (const int i : order) {
      Array<double>& x = result_.vectors.emplace_back(std::move(vectors[i]));
      rescale(x, 1 / std::sqrt(pairs[i].mass));
      result_.values.push_back(value_of(i));
    }
  }

  Stopwatch clock_;
  const Eigenproblem* problem_;
  int count_;
  Index unknowns_;
  SolverSettings settings_;
  SearchSpace space_;
  std::unique_ptr<Preconditioner> preconditioner_;
  bool prepared_ = false;
  double highest_ = 0;
  double shift_ = 0;
  Eigenpairs result_;
};

}  // namespace

Eigenpairs lowest_eigenpairs(const Eigenproblem& problem, int count, const SolverSettings& settings) {
  const Index unknowns = free_count(*problem.stiffness.test);
  if (unknowns == 0) return {{}, {}, {true, 0, 0, StopReason::rtol}};
  const Phase phase("Setup");
  return Lobpcg(problem, count, unknowns, settings).run();
}

}  // namespace lobatto
