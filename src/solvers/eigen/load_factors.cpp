// With G = -L, the lowest positive factors are the reciprocals of the largest eigenvalues of G x = mu K x. Those lie at
// one end of a bounded spectrum, so the size of the loads makes no difference to the iteration.
#include "solvers/eigen/load_factors.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <limits>
#include <optional>
#include <utility>
#include <vector>

#include "base/log.h"
#include "base/phase.h"
#include "kernels/loops/eigen.h"
#include "operators/diagonal.h"
#include "solvers/eigen/loaded_preconditioner.h"
#include "solvers/eigen/subspace.h"

namespace lobatto {
namespace {

class LoadFactorSearch {
 public:
  LoadFactorSearch(LoadFactorProblem& problem, int count, const SolverSettings& settings, Accurate accurate)
      : dofs_(problem.unloaded.stiffness.test.get()),
        count_(count),
        width_(block_width(count)),
        max_iterations_(settings.max_iterations),
        // An eigenvalue's error is the square of its residual, over a gap that may be small.
        tolerance_(accurate == Accurate::vectors ? settings.rtol : std::sqrt(settings.rtol) / 30),
        largest_(problem.largest),
        ceiling_(problem.largest),
        stiffness_(problem.unloaded.stiffness),
        softening_(problem.loads(problem.unloaded.stiffness.test, -1)),
        diagonal_(Diagonal(problem.unloaded.stiffness).assemble()),
        space_(stiffness_, softening_),
        preconditioner_(problem, width_, settings) {}

  Eigenpairs run() {
    const Phase phase("Solve");
    Eigenpairs result;
    result.solve.reason = add(noise()) ? iterate(result.solve) : StopReason::breakdown;
    log::end_progress();
    result.solve.converged = result.solve.reason == StopReason::rtol || result.solve.reason == StopReason::round_off;
    result.preconditioner = preconditioner_.used();
    for (int i = 0; i < found(); ++i) result.values.push_back(1 / value(i));
    result.vectors = modes();
    return result;
  }

 private:
  /// What is known of one of the leading Ritz pairs.
  struct Assessment {
    double value = 0;
    double residual = HUGE_VAL;  ///< relative, in the preconditioner's norm
    bool has_converged = false;
  };

  /// The iterations after which a slow search looks for a better shift, or takes a residual to be at its floor.
  static constexpr int patience = 8;

  double value(int i) const { return ritz_.values[i]; }
  bool is_in_range(int i) const { return value(i) * largest_ > 1; }
  int block_size() const { return static_cast<int>(pairs_.size()); }
  int wanted() const { return std::min(count_, block_size()); }

  /// How many of the leading pairs are answers.
  int found() const {
    int i = 0;
    while (i < wanted() && pairs_[i].has_converged && is_in_range(i)) ++i;
    return i;
  }

  std::vector<Array<double>> modes() { return space_.combinations(ritz_.vectors.leftCols(found())); }

  std::vector<Array<double>> noise() {
    std::vector<Array<double>> vectors = new_vectors(*dofs_, width_);
    for (int i = 0; i < width_; ++i) fill_with_balanced_noise(*dofs_, diagonal_, i, vectors[i]);
    return vectors;
  }

  /// Extends the search space, and finds its Ritz pairs.
  bool add(std::vector<Array<double>> directions) {
    if (witness_) directions.push_back(*std::exchange(witness_, std::nullopt));
    SmallMatrix before = ritz_.vectors.leftCols(block_size());
    if (space_.size() + std::ssize(directions) > 4 * std::ssize(pairs_) && block_size() == width_) {
      space_.restart(before, std::move(previous_));
      before = SmallMatrix::Identity(width_, width_);
    }
    previous_ = std::move(before);
    if (!space_.extend(std::move(directions))) return false;
    ritz_ = space_.ritz_pairs();
    if (ritz_.values.size() > 0) lowest_ = std::min(lowest_, ritz_.values.minCoeff());
    pairs_.resize(std::min<Eigen::Index>(width_, ritz_.values.size()));
    // A pair that was left alone has become another if a higher one has appeared.
    for (int i = 0; i < block_size(); ++i)
      if (std::abs(value(i) - pairs_[i].value) > 1e-6 * std::abs(value(i))) pairs_[i].has_converged = false;
    return true;
  }

  /// Assesses the pairs that have not converged, or with `is_final` all that are wanted. Returns the preconditioned
  /// residuals of those that need more work.
  std::vector<Array<double>> assess(bool is_final, double slack) {
    std::vector<int> active;
    for (int i = 0; i < (is_final ? wanted() : block_size()); ++i)
      if (is_final || !pairs_[i].has_converged) active.push_back(i);
    std::vector<Array<double>> vectors = space_.combinations(ritz_.vectors(Eigen::all, active));
    std::vector<Array<double>> residuals = new_vectors(*dofs_, static_cast<int>(active.size()));
    std::vector<double> norms, floors;
    Array<double> forces(dofs_->device(), dofs_->size());
    for (std::size_t k = 0; k < active.size(); ++k) {
      softening_.apply(vectors[k], residuals[k]);
      stiffness_.apply(vectors[k], forces);
      const auto sums = dofs_->sum(dofs_->size(), kernels::EigenResidual{{},
                                                                         residuals[k].data(),
                                                                         forces.data(),
                                                                         vectors[k].data(),
                                                                         diagonal_.data(),
                                                                         value(active[k]),
                                                                         1,
                                                                         dofs_->owned_size()});
      norms.push_back(std::max(std::sqrt(sums[0]), std::numeric_limits<double>::min()));
      floors.push_back(20 * std::numeric_limits<double>::epsilon() * std::sqrt(sums[3]));
    }
    precondition(residuals, norms, vectors);

    std::vector<Array<double>> directions;
    for (std::size_t k = 0; k < active.size(); ++k) {
      const double mu = value(active[k]);
      const double size =
          std::sqrt(std::abs(dofs_->dot(residuals[k], vectors[k]))) / std::max(std::abs(mu), 1 / largest_);
      pairs_[active[k]] = {mu, size, size <= std::max(tolerance_, slack * floors[k])};
      if (!pairs_[active[k]].has_converged) directions.push_back(std::move(vectors[k]));
    }
    return directions;
  }

  void precondition(VectorBlock residuals, std::span<const double> norms, VectorBlock directions) const {
    std::vector<const Array<double>*> sources;
    for (const Array<double>& residual : residuals) sources.push_back(&residual);
    if (preconditioner_.get() && !sources.empty())
      return preconditioner_.get()->apply_to_each(sources, norms, directions);
    for (std::size_t k = 0; k < sources.size(); ++k) directions[k].copy_from(residuals[k]);
  }

  /// The largest among the wanted pairs that are in range.
  double worst_residual() const {
    double worst = 0;
    for (int i = 0; i < wanted() && is_in_range(i); ++i) worst = std::max(worst, pairs_[i].residual);
    return worst;
  }

  /// Whether all that is wanted and in range has converged.
  bool has_settled() const { return found() == wanted() || !is_in_range(found()); }

  /// Whether there are no factors but those found, up to the last of them; or up to the largest, if too few are found.
  Definiteness test_completeness() {
    // The margin lets a repeated factor be cut off at the count.
    const double bound = found() == count_ ? (1 - 1e-3) / value(count_ - 1) : largest_;
    std::vector<Array<double>> known = modes();
    return preconditioner_.test(bound, known, stiffness_, witness_);
  }

  /// The test is dear, and a search that has found too few may only be slow, so it is then made more and more rarely.
  bool is_complete(int iteration) {
    if (has_no_factors_) return true;
    const bool has_all = found() == count_;
    if (!has_all && iteration < next_test_) return false;
    next_test_ = 2 * iteration + 1;
    const Definiteness verdict = test_completeness();
    if (verdict == Definiteness::undecided && has_all)
      log::notice("the test that no lower load factor was missed has not converged; try solver.preconditioner: direct");
    return verdict == Definiteness::positive || (verdict == Definiteness::undecided && has_all);
  }

  StopReason iterate(SolveResult& solve) {
    double to_halve = HUGE_VAL;
    for (int last_halving = 0;; ++solve.iterations) {
      if (!preconditioner_.prepare()) return StopReason::breakdown;
      // The floor is an estimate, so residuals that have come to rest near it have reached it.
      const double slack = solve.iterations - last_halving > patience ? 100 : 1;
      std::vector<Array<double>> directions = assess(/*is_final=*/false, slack);
      // The vectors of a repeated factor mix as they converge.
      if (found() == wanted()) std::ranges::move(assess(/*is_final=*/true, 2 * slack), std::back_inserter(directions));
      solve.relative_residual = worst_residual();
      if (has_settled() && is_complete(solve.iterations))
        return solve.relative_residual <= tolerance_ ? StopReason::rtol : StopReason::round_off;
      if (solve.iterations >= max_iterations_) return StopReason::max_iterations;
      log::progress(fmt::format("iteration {}: {} of {} modes, residual {:.2e}", solve.iterations + 1, found(), count_,
                                solve.relative_residual));
      if (solve.relative_residual < to_halve / 2 || to_halve == 0) {
        to_halve = solve.relative_residual;
        last_halving = solve.iterations;
      }
      if (!add(std::move(directions))) return StopReason::breakdown;
      reconsider(solve.iterations + 1, solve.relative_residual);
    }
  }

  void reconsider(int iteration, double residual) {
    if (pairs_.empty()) return;
    if (residual > 0) forecast_.observe(residual);
    const double to_come = is_in_range(wanted() - 1) ? forecast_.iterations_to(tolerance_) : iteration;
    bool has_changed = preconditioner_.reconsider(to_come);
    if (!has_changed && iteration >= next_shift_ && to_come >= patience) {
      has_changed = try_shifts();
      next_shift_ = iteration + (has_changed ? patience / 2 : patience);
    }
    if (has_changed) forecast_ = {};
  }

  /// The gap between the last wanted value and the end of the block, over the width of the rest of the spectrum, as an
  /// iteration with this shift sees them. Its rate grows as the root of that.
  double relative_gap(double shift) const {
    const auto seen = [shift](double mu) { return mu / (1 - shift * mu); };
    const double last = seen(value(block_size() - 1));
    return (seen(value(wanted() - 1)) - last) / (last - seen(lowest_));
  }

  /// A Ritz value bounds the lowest factor only from above, so a shift goes near it only once it has nearly converged.
  std::optional<double> promising_shift() const {
    const double shift = preconditioner_.shift();
    const double above = is_in_range(0) ? std::min(ceiling_, 1 / value(0)) : ceiling_;
    if (is_in_range(0) && pairs_[0].residual < 0.1) {
      const double near = std::lerp(shift, above, 0.9);
      const bool pays = is_in_range(block_size() - 1) ? relative_gap(near) > 2 * relative_gap(shift) : near > 2 * shift;
      return pays && near < (1 - 1e-4) * above ? std::optional(near) : std::nullopt;
    }
    const double reach = 30 * std::max(shift, 1 / std::max(-lowest_, value(0)));
    const double bold = std::min(reach, above < largest_ ? above / 2 : largest_);
    return bold > 2 * shift || (bold == largest_ && bold > shift) ? std::optional(bold) : std::nullopt;
  }

  bool try_shifts() {
    for (int attempt = 0; attempt < 4; ++attempt) {
      const std::optional<double> shift = promising_shift();
      if (!shift) return false;
      const Definiteness verdict = preconditioner_.test(*shift, {}, stiffness_, witness_);
      if (verdict == Definiteness::undecided) return false;
      if (verdict == Definiteness::positive) {
        has_no_factors_ = *shift >= largest_;
        if (!has_no_factors_) preconditioner_.move_to(*shift);
        return true;
      }
      ceiling_ = std::min(*shift, (1 - 1e-9) * largest_);
    }
    return false;
  }

  Dofs* dofs_;
  int count_;
  int width_;
  int max_iterations_;
  double tolerance_;
  double largest_;
  double ceiling_;     ///< the least shift that has failed its test
  double lowest_ = 0;  ///< of all Ritz values so far, or 0
  Operator<double> stiffness_;
  Operator<double> softening_;
  Array<double> diagonal_;
  Subspace space_;
  LoadedPreconditioner preconditioner_;
  SmallSpectrum ritz_;
  SmallMatrix previous_;  ///< the leading Ritz vectors of the iteration before
  std::vector<Assessment> pairs_;
  Forecast forecast_;
  std::optional<Array<double>> witness_;  ///< from a test that has failed, for the next iteration
  bool has_no_factors_ = false;
  int next_shift_ = patience, next_test_ = 2 * patience;  ///< iterations
};

}  // namespace

Eigenproblem with_loads(Eigenproblem problem, const LoadForms& loads, double factor) {
  const auto loaded = [loads, factor](Form form) {
    for (SubOperator& part : loads(form.test, factor).parts) form.parts.push_back(std::move(part));
    return form;
  };
  problem.stiffness = loaded(std::move(problem.stiffness));
  problem.coarse_forms = [loaded, plain = problem.coarse_forms](int degree) { return loaded(plain(degree)); };
  problem.masses = nullptr;
  return problem;
}

Eigenpairs lowest_load_factors(LoadFactorProblem problem, int count, const SolverSettings& settings,
                               Accurate accurate) {
  problem.unloaded.masses = nullptr;
  return LoadFactorSearch(problem, count, settings, accurate).run();
}

}  // namespace lobatto
