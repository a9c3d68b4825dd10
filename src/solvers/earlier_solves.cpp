#include "solvers/earlier_solves.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "operators/vector_updates.h"

namespace lobatto {
namespace {

/// A guess costs a residual, which it is worth if it promises to leave less than this share.
constexpr double worthwhile = 0.03;

/// The weights of the least squares fit of the last of some vectors by the others, and then the square of what it
/// leaves. `gram` has their products. The newest are taken first, and one that adds nothing to those gets no weight.
std::vector<double> fit_last(std::vector<std::vector<double>> gram) {
  const int last = static_cast<int>(gram.size()) - 1;
  std::vector<double> weights(last + 1);
  std::vector<double> sizes(last);
  for (int k = 0; k < last; ++k) sizes[k] = gram[k][k];
  for (int k = last - 1; k >= 0; --k) {
    const double inverse = gram[k][k] > 1e-13 * sizes[k] ? 1 / gram[k][k] : 0;
    for (double& entry : gram[k]) entry *= inverse;
    for (int i = 0; i <= last; ++i) {
      const double factor = i == k ? 0 : gram[i][k];
      for (int j = 0; j <= last; ++j) gram[i][j] -= factor * gram[k][j];
    }
  }
  for (int k = 0; k <= last; ++k) weights[k] = gram[k][last];
  return weights;
}

}  // namespace

void EarlierSolves::measure(Solve& solve, std::size_t earlier) const {
  const Dofs& dofs = jacobian_->test();
  solve.products.clear();
  for (std::size_t i = 0; i < earlier; ++i) solve.products.push_back(dofs.dot(solve.residual, solves_[i].residual));
  solve.products.push_back(dofs.dot(solve.residual, solve.residual));
}

bool EarlierSolves::start(const Array<double>& x, const Array<double>& residual, double norm, Array<double>& step) {
  norm_ = std::isnormal(norm) ? norm : 0;
  if (norm_ == 0) return false;
  for (std::size_t i = 0; is_stale_ && i < solves_.size(); ++i) {
    jacobian_->apply(solves_[i].step, solves_[i].residual);
    measure(solves_[i], i);
  }
  is_stale_ = false;
  // A rank with no cells makes them each time: even an empty array needs its device.
  for (Array<double>* vector : {&current_.residual, &current_.step})
    if (vector->size() == 0) *vector = Array<double>(x.device(), x.size());
  current_.step.copy_from(x);
  set_multiple(current_.residual, 1 / norm, residual);
  const std::size_t count = solves_.size();
  measure(current_, count);

  std::vector gram(count + 1, std::vector<double>(count + 1));
  for (std::size_t i = 0; i <= count; ++i)
    for (std::size_t j = 0; j <= i; ++j) gram[i][j] = gram[j][i] = (i < count ? solves_[i] : current_).products[j];
  const std::vector<double> weights = fit_last(std::move(gram));
  if (!(weights.back() < worthwhile * worthwhile)) return false;
  step.zero();
  for (std::size_t i = 0; i < count; ++i) add_multiple(step, norm * weights[i], solves_[i].step);
  return true;
}

void EarlierSolves::finish(const Array<double>& x) {
  if (norm_ == 0) return;
  add_multiple(current_.step, -1, x);
  rescale(current_.step, 1 / norm_);
  jacobian_->test().zero_fixed(current_.step);
  solves_.push_back(std::exchange(current_, {}));
  if (std::ssize(solves_) <= most) return;
  current_ = std::move(solves_.front());  // its vectors serve again
  solves_.pop_front();
  for (Solve& solve : solves_) solve.products.erase(solve.products.begin());
}

}  // namespace lobatto
