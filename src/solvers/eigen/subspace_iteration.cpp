#include "solvers/eigen/subspace_iteration.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <utility>

#include "base/phase.h"
#include "base/stopwatch.h"
#include "operators/vector_updates.h"
#include "solvers/eigen/vector_block.h"

namespace lobatto {
namespace {

class SubspaceIteration {
 public:
  SubspaceIteration(const SaddleEigenproblem& problem, int count, const SolverSettings& settings, Accurate accurate)
      : problem_(&problem),
        dofs_(problem.stiffness.test.get()),
        count_(count),
        width_(2 * count + 6),
        settings_(settings),
        tolerance_(accurate == Accurate::values ? std::sqrt(settings.rtol) / 10 : 10 * settings.rtol),
        stiffness_(problem.stiffness),
        mass_(problem.mass) {}

  Eigenpairs run() {
    start();
    result_.solve.reason = iterate();
    result_.solve.converged = result_.solve.reason == StopReason::rtol || result_.solve.reason == StopReason::round_off;
    result_.preconditioner = solver_->preconditioner_used();
    for (int i = 0; i < wanted(); ++i) {
      if (values_[i] < -1e-6 * highest_) continue;  // a tiny mesh has run out of modes, and this is a pressure alone
      result_.values.push_back(values_[i] > 1e-14 * highest_ ? values_[i] : 0);
      result_.vectors.push_back(std::move(vectors_[i]));
    }
    return std::move(result_);
  }

 private:
  int wanted() const { return std::min(count_, static_cast<int>(values_.size())); }
  Array<double> vector() const { return dofs_->zeros<double>(); }

  void start() {
    stiffness_.prepare();
    dofs_->communicator().together([&] {
      for (int i = 0; i < width_; ++i) vectors_.push_back(vector());
      for (int i = 0; i < width_; ++i) spares_.push_back(vector());
    });
    for (int i = 0; i < width_; ++i) {
      const Index first_key = i * dofs_->global_size() + dofs_->space().first_global * dofs_->components();
      dofs_->device().for_each(dofs_->owned_size(), kernels::FillWithNoise<double>{{}, vectors_[i].data(), first_key});
      dofs_->spread_owned(vectors_[i]);
      dofs_->zero_fixed(vectors_[i]);
      problem_->zero_multipliers(vectors_[i]);
    }
    stiffness_.apply(vectors_[0], spares_[0]);
    mass_.apply(vectors_[0], spares_[1]);
    highest_ = dofs_->dot(vectors_[0], spares_[0]) / dofs_->dot(vectors_[0], spares_[1]);
    if (!(std::isnormal(highest_) && highest_ > 0)) throw BadDiagonal();
    // A compact body's first eigenvalue is about a hundred times this.
    shift_by(1e-2 * highest_ / std::pow(dofs_->global_size(), 2.0 / dofs_->space().mesh->dimension));
  }

  void shift_by(double shift) {
    Stopwatch clock;
    shift_ = shift;
    solver_.emplace(problem_->shifted(shift), settings_).prepare();
    result_.setup_seconds += clock.seconds();
  }

  /// False if it fails.
  bool solve(const Array<double>& b, Array<double>& x) {
    // A tiny mesh may have fewer modes than the block has vectors. Those that are left over must vanish.
    const SolveResult solved = solver_->solve(b, x, dofs_->global_size() < 40 * Index{width_} ? 1e-10 : 2e-2);
    result_.solve.iterations += solved.iterations;
    result_.solve.reason = solved.reason;
    return solved.converged;
  }

  /// Replaces the vectors by the Ritz vectors of their span, with a mass of 1.
  void rayleigh_ritz() {
    const auto products = [&](Operator<double>& matrix) {
      for (std::size_t i = 0; i < vectors_.size(); ++i) matrix.apply(vectors_[i], spares_[i]);
      return symmetric_products(*dofs_, vectors_, VectorBlock(spares_).first(vectors_.size()));
    };
    const SmallMatrix masses = products(mass_), energies = products(stiffness_);
    const SmallMatrix scales = masses.diagonal().cwiseSqrt().cwiseInverse().asDiagonal();
    const SmallMatrix basis =
        scales * orthonormal_combinations(spectrum_of(scales * masses * scales, dofs_->communicator()), 1e-13);
    const SmallSpectrum spectrum = spectrum_of(-basis.transpose() * energies * basis, dofs_->communicator());
    spares_.resize(basis.cols());
    combine_columns(*dofs_, vectors_, basis * spectrum.vectors, spares_);
    vectors_.swap(spares_);
    values_.clear();
    for (const double value : spectrum.values) values_.push_back(-value);
  }

  /// Replaces x by (value + shift) (K + shift M)⁻¹ M x, and gives the size of the change, or NaN.
  double improve(Array<double>& x, double value) {
    Array<double> residual = vector(), change = vector();
    stiffness_.apply(x, residual);
    mass_.apply(x, change);
    add_multiple(residual, -value, change);
    if (!solve(residual, change)) return std::nan("");
    add_multiple(x, -1, change);
    mass_.apply(change, residual);
    return std::sqrt(std::abs(dofs_->dot(change, residual)));
  }

  /// The largest change of a wanted vector, or NaN. The lowest vectors are left alone once they have converged.
  double improve_all() {
    double largest = 0;
    for (int i = settled_; i < std::ssize(values_); ++i) {
      const double change = improve(vectors_[i], values_[i]);
      if (!std::isfinite(change)) return change;
      if (i < wanted()) largest = std::max(largest, change);
      if (i == settled_ && change < tolerance_ / 10) ++settled_;
    }
    return largest;
  }

  StopReason iterate() {
    const Phase phase("Solve");
    for (Array<double>& x : vectors_) {
      mass_.apply(x, spares_[0]);
      if (!solve(spares_[0], x)) return result_.solve.reason;
    }
    rayleigh_ritz();
    double to_halve = std::numeric_limits<double>::infinity();
    for (int sweep = 0, last_halving = 0; sweep < settings_.max_iterations; ++sweep) {
      // A slender body has its modes far below a compact one's.
      if (const double lower = std::max(values_.back() / 1e3, 1e-12 * highest_); lower < shift_ / 30) shift_by(lower);
      const double change = result_.solve.relative_residual = improve_all();
      if (!std::isfinite(change)) return result_.solve.reason;
      rayleigh_ritz();
      if (change <= tolerance_) return StopReason::rtol;
      if (change < to_halve / 2) std::tie(to_halve, last_halving) = std::pair(change, sweep);
      if (sweep - last_halving > 10 && change < 1e-5) return StopReason::round_off;
    }
    return StopReason::max_iterations;
  }

  const SaddleEigenproblem* problem_;
  Dofs* dofs_;
  int count_;
  int width_;
  SolverSettings settings_;
  double tolerance_;  ///< of a vector's change in one sweep
  Operator<double> stiffness_, mass_;
  std::optional<LinearSolver> solver_;
  std::vector<Array<double>> vectors_, spares_;
  std::vector<double> values_;  ///< ascending
  int settled_ = 0;
  double highest_ = 0;  ///< typical of the highest eigenvalues
  double shift_ = 0;
  Eigenpairs result_;
};

}  // namespace

Eigenpairs lowest_saddle_eigenpairs(const SaddleEigenproblem& problem, int count, const SolverSettings& settings,
                                    Accurate accurate) {
  return SubspaceIteration(problem, count, settings, accurate).run();
}

}  // namespace lobatto
