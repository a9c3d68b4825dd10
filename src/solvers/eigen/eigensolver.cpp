#include "solvers/eigen/eigensolver.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "base/log.h"
#include "base/phase.h"
#include "base/stopwatch.h"
#include "operators/diagonal.h"
#include "operators/vector_updates.h"
#include "solvers/dense/blas_workspace.h"
#include "solvers/eigen/guessed_start.h"
#include "solvers/eigen/search_space.h"
#include "solvers/eigen/shifted_preconditioner.h"
#include "solvers/eigen/subspace_iteration.h"
#include "solvers/eigen/value_history.h"

namespace lobatto {
namespace {

Index free_count(const Dofs& dofs) {
  const auto fixed = std::lower_bound(dofs.fixed().begin(), dofs.fixed().end(), dofs.owned_size());
  return dofs.communicator().sum(dofs.owned_size() - (fixed - dofs.fixed().begin()));
}

class Lobpcg {
 public:
  Lobpcg(const Eigenproblem& problem, int count, Index unknowns, const SolverSettings& settings, Accurate accurate)
      : problem_(&problem),
        count_(count),
        width_(static_cast<int>(std::min<Index>(unknowns, block_width(count)))),
        unknowns_(unknowns),
        settings_(settings),
        accurate_(accurate),
        space_(problem, width_),
        preconditioner_(problem, width_, settings),
        histories_(width_) {}

  Eigenpairs run(std::vector<Array<double>> guesses) {
    has_guesses_ = !guesses.empty();
    reserve_blas_workspace(problem_->stiffness.test->communicator());
    Diagonal diagonal(problem_->stiffness);
    if (!may_be_singular()) preconditioner_.start_unshifted();  // to compile with the rest
    highest_ = space_.start(diagonal.assemble(), std::move(guesses));
    // A compact body's first eigenvalue is about a thousand times this shift.
    const double across = std::pow(unknowns_, 1.0 / problem_->stiffness.test->space().mesh->dimension);
    if (may_be_singular()) shift_ = std::max(1e-3 / (across * across), 1e-12) * highest_;
    result_.setup_seconds = clock_.lap();
    result_.solve.reason = iterate();
    log::end_progress();
    result_.solve.converged = result_.solve.reason == StopReason::rtol || result_.solve.reason == StopReason::round_off;
    result_.preconditioner = preconditioner_.used();
    collect();
    return std::move(result_);
  }

 private:
  /// Until the iteration has cost this many seconds, by estimate, the vectors' digits are as good as free.
  static constexpr double free_seconds = 0.1;
  /// An eigenvalue's estimated error is held to this fraction of rtol, since it is only an estimate.
  static constexpr double margin = 0.25;

  bool may_be_singular() const { return problem_->masses != nullptr; }
  int wanted() const { return std::min(count_, static_cast<int>(space_.pairs().size())); }

  /// What stands in for an eigenvalue near 0: the shift, unless that is above the whole block.
  double least_scale() const {
    const RitzPair& top = space_.pairs().back();
    return std::min(shift_, std::max(top.value, 1e-18 * top.stiffness));
  }

  double relative_residual(const RitzPair& pair) const {
    return pair.residual / std::max({pair.value, least_scale(), pair.round_off});
  }

  /// Strains are rounded as the differences of much larger numbers that they are, and energies as products of strains.
  static double value_noise(const RitzPair& pair) {
    constexpr double rounding = 20 * std::numeric_limits<double>::epsilon();
    return rounding * std::sqrt(pair.stiffness) *
           (std::sqrt(std::abs(pair.value)) + rounding * std::sqrt(pair.stiffness));
  }
  double value_error(int i) const { return histories_[i].error(value_noise(space_.pairs()[i])); }
  double value_scale(int i) const { return std::max(space_.pairs()[i].value, least_scale()); }

  bool has_settled(int i) const {
    return value_error(i) <= std::max(margin * settings_.rtol * value_scale(i), value_noise(space_.pairs()[i]));
  }

  /// What is held to rtol.
  double measure(int i) const {
    const RitzPair& pair = space_.pairs()[i];
    const bool value_suffices = accurate_ == Accurate::values && seconds_ > free_seconds;
    if (!value_suffices) return relative_residual(pair);
    return std::min(relative_residual(pair), value_error(i) / margin / value_scale(i));
  }

  /// In a thin plate, the residual's floor is so high that it says nothing about the eigenvalue.
  bool is_hidden(const RitzPair& pair) const { return pair.round_off > 1e-4 * std::max(pair.value, least_scale()); }

  bool is_negligible(const RitzPair& pair) const { return pair.value <= 1e-10 * least_scale(); }

  /// Neither the residual nor the history of the eigenvalue tells it from 0.
  bool may_be_zero(int i) const {
    const RitzPair& pair = space_.pairs()[i];
    const bool is_resolved = pair.value > 1e3 * value_error(i) && !is_negligible(pair);
    return may_be_singular() && pair.value <= pair.residual + pair.round_off && !is_resolved;
  }

  /// A thin shell's lowest mode can look like a rigid one, until more steps have shown that it does not fall to 0.
  bool is_in_doubt(int i) const {
    return may_be_zero(i) && !is_negligible(space_.pairs()[i]) && !histories_[i].has_come_to_rest();
  }

  /// The pairs that meet neither rtol nor `slack` times their residual's round-off floor.
  std::vector<int> unconverged(double slack) const {
    std::vector<int> found;
    for (int i = 0; i < std::ssize(space_.pairs()); ++i) {
      const RitzPair& pair = space_.pairs()[i];
      const bool is_sure = !is_hidden(pair) || (has_settled(i) && histories_[i].has_come_to_rest());
      const bool is_accurate = measure(i) <= settings_.rtol || (is_sure && pair.residual <= slack * pair.round_off);
      if (!is_accurate || is_in_doubt(i)) found.push_back(i);
    }
    return found;
  }

  /// Guesses converge so soon that a lower mode which they lack may not have emerged from the noise yet. So the next
  /// pair must be seen to lie above them.
  bool may_hide_a_mode(int first_active) const {
    constexpr int most_iterations = 40;
    if (!has_guesses_ || first_active != wanted() ||
        result_.solve.iterations >= std::min(most_iterations, settings_.max_iterations))
      return false;
    const double next = space_.pairs()[first_active].value, gap = next - space_.pairs()[first_active - 1].value;
    return !(value_error(first_active) < std::min(1e-3 * next, 0.01 * gap));
  }

  /// The largest of the wanted eigenvalues' relative falls in the last step. Unlike the residuals, it shrinks steadily.
  double step(const std::vector<int>& active) {
    const std::vector<RitzPair> before = space_.pairs();
    if (!space_.improve(active, preconditioner_.get()) || space_.pairs().empty()) return -1;
    seconds_ += preconditioner_.iteration_seconds();
    double largest = 0;
    for (std::size_t k = 0; k < active.size() && active[k] < std::ssize(space_.pairs()); ++k) {
      const int i = active[k];
      histories_[i].observe(before[i].value, space_.pairs()[i].value, space_.residual_energies()[k]);
      if (i < wanted())
        largest = std::max(largest, std::abs(before[i].value - space_.pairs()[i].value) / value_scale(i));
    }
    // A pair that was left alone has become another if a lower one has appeared.
    for (int i = 0; i < std::ssize(space_.pairs()) && i < std::ssize(before); ++i)
      if (!std::binary_search(active.begin(), active.end(), i) && has_settled(i) &&
          before[i].value - space_.pairs()[i].value > 10 * std::max(settings_.rtol * value_scale(i), value_error(i)))
        histories_[i] = {};
    return largest;
  }

  StopReason iterate() {
    const Phase phase("Solve");
    constexpr int patience = 10;
    SolveResult& solve = result_.solve;
    double to_halve = std::numeric_limits<double>::infinity();
    for (int last_halving = 0;; ++solve.iterations) {
      solve.relative_residual = 0;
      for (int i = 0; i < wanted(); ++i) solve.relative_residual = std::max(solve.relative_residual, measure(i));
      if (solve.relative_residual < to_halve / 2) {
        to_halve = solve.relative_residual;
        last_halving = solve.iterations;
      }
      // The floor is an estimate, so residuals that have come to rest near it have reached it.
      const std::vector<int> active = unconverged(solve.iterations - last_halving > patience ? 100 : 1);
      if (active.empty() || (active[0] >= wanted() && !may_hide_a_mode(active[0])))
        return solve.relative_residual <= settings_.rtol ? StopReason::rtol : StopReason::round_off;
      if (solve.iterations >= settings_.max_iterations) return StopReason::max_iterations;
      log::progress(fmt::format("iteration {}: {} of {} modes, residual {:.2e}", solve.iterations + 1, active[0],
                                wanted(), solve.relative_residual));

      const double top = space_.pairs().back().value;
      if (!prepare_preconditioner()) return StopReason::breakdown;
      const double fall = step(active);
      if (fall < 0) return StopReason::breakdown;
      if (solve.iterations >= 4) reconsider_shift(top);
      reconsider_method(fall);
    }
  }

  bool prepare_preconditioner() {
    clock_.lap();
    const bool is_prepared = preconditioner_.prepare(shift_, highest_);
    result_.setup_seconds += clock_.lap();
    return is_prepared;
  }

  /// A slender or partly soft body has its modes far below a compact one's, and a shift above them hides them from the
  /// preconditioner. Ritz values that still fall quickly may be on their way to 0.
  void reconsider_shift(double previous_top) {
    const RitzPair& top = space_.pairs().back();
    const double better = std::max(top.value / 100, preconditioner_.lowest_shift() * std::min(highest_, top.stiffness));
    if (better > shift_ / 30 || top.value < previous_top / 2 || top.value < 1e4 * value_noise(top)) return;
    shift_ = better;
  }

  void reconsider_method(double fall) {
    forecast_.observe(fall);
    const double target = accurate_ == Accurate::values ? settings_.rtol : settings_.rtol * settings_.rtol;
    if (!preconditioner_.reconsider(forecast_.iterations_to(target))) return;
    forecast_ = {};
    histories_.assign(width_, {});
  }

  void collect() {
    const std::vector<RitzPair> pairs = space_.pairs();
    std::vector<int> order(wanted());
    std::iota(order.begin(), order.end(), 0);
    std::vector<double> values(wanted());
    for (const int i : order) values[i] = may_be_zero(i) ? 0 : pairs[i].value;
    std::stable_sort(order.begin(), order.end(), [&](int a, int b) { return values[a] < values[b]; });
    std::vector<Array<double>> vectors = space_.release();
    for (const int i : order) {
      Array<double>& x = result_.vectors.emplace_back(std::move(vectors[i]));
      rescale(x, 1 / std::sqrt(pairs[i].mass));
      result_.values.push_back(values[i]);
    }
  }

  Stopwatch clock_;
  const Eigenproblem* problem_;
  int count_;
  int width_;
  Index unknowns_;
  SolverSettings settings_;
  Accurate accurate_;
  SearchSpace space_;
  ShiftedPreconditioner preconditioner_;
  std::vector<ValueHistory> histories_;  ///< of the pairs
  Forecast forecast_;
  double seconds_ = 0;  ///< that the iterations have cost, by estimate
  bool has_guesses_ = false;
  double highest_ = 0;
  double shift_ = 0;
  Eigenpairs result_;
};

}  // namespace

Eigenpairs lowest_eigenpairs(const Eigenproblem& problem, int count, const SolverSettings& settings,
                             Accurate accurate) {
  return lowest_eigenpairs(problem, count, settings, accurate, {});
}

Eigenpairs lowest_eigenpairs(const Eigenproblem& problem, int count, const SolverSettings& settings, Accurate accurate,
                             std::vector<Array<double>> guesses) {
  const Index unknowns = free_count(*problem.stiffness.test);
  if (unknowns == 0) return {{}, {}, {true, 0, 0, StopReason::rtol}};
  const Phase phase("Setup");
  if (problem.saddle) return lowest_saddle_eigenpairs(*problem.saddle, count, settings, accurate);
  return Lobpcg(problem, count, unknowns, settings, accurate).run(std::move(guesses));
}

}  // namespace lobatto
