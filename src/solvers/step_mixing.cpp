#include "solvers/step_mixing.h"

#include <Eigen/Dense>
#include <cmath>
#include <utility>

#include "operators/vector_updates.h"

namespace lobatto {
namespace {

constexpr std::size_t most_changes = 4;

Array<double> copy_of(const Array<double>& vector) {
  Array<double> copy(vector.device(), vector.size());
  copy.copy_from(vector);
  return copy;
}

}  // namespace

void StepMixing::improve(const Array<double>& x, Array<double>& step) {
  Change change = std::exchange(last_, {copy_of(x), copy_of(step)});
  if (dofs_->communicator().all(change.x.size() == 0)) return;
  blend(change.x, 1, x, -1);
  blend(change.step, 1, step, -1);
  const double size = two_norm(*dofs_, change.step);
  if (!std::isnormal(size)) return;
  rescale(change.x, 1 / size);
  rescale(change.step, 1 / size);
  const double undone = dofs_->dot(change.x, change.step) / dofs_->dot(change.x, change.x);
  may_grow_ = may_grow_ || undone < 0.3;
  if (undone < 0) ++growing_changes_;
  if (changes_.size() == most_changes) changes_.pop_front();
  changes_.push_back(std::move(change));

  const auto count = std::ssize(changes_);
  Eigen::MatrixXd products(count, count);
  Eigen::VectorXd parts(count);
  for (int i = 0; i < count; ++i) {
    parts[i] = dofs_->dot(changes_[i].step, step);
    for (int j = 0; j <= i; ++j) products(i, j) = products(j, i) = dofs_->dot(changes_[i].step, changes_[j].step);
  }
  // Changes that are nearly parallel differ mostly by the curvature of the equations, so the older count for less.
  for (int i = 0; i + 1 < count; ++i) products(i, i) += std::pow(10.0, static_cast<double>(count - i) - 6);
  const Eigen::VectorXd weights = products.ldlt().solve(parts);
  for (int i = 0; i < count; ++i) {
    add_multiple(step, weights[i], changes_[i].x);
    add_multiple(step, -weights[i], changes_[i].step);
  }
}

// The power method, on the map from a change of x to what is left of it after a step.
bool StepMixing::is_unstable(NonlinearSystem& system, LinearSolver& solver, const Array<double>& x) {
  if (!may_grow_) return false;
  Array<double> change = copy_of(x), moved = copy_of(x), base = copy_of(x), response = copy_of(x);
  dofs_->zero_fixed(change);
  const double size = 1e-3 * two_norm(*dofs_, change);
  system.residual(x, base);
  double gain = 0;
  for (int iteration = 0; iteration < 4; ++iteration) {
    const double length = two_norm(*dofs_, change);
    if (!std::isnormal(length)) break;
    rescale(change, size / length);
    moved.copy_from(x);
    add_multiple(moved, 1, change);
    system.residual(moved, response);
    add_multiple(response, -1, base);
    dofs_->zero_fixed(response);
    if (!std::isfinite(one_norm(*dofs_, response)) || !solver.solve(response, moved, 1e-4).converged) break;
    gain = 1 - dofs_->dot(change, moved) / (size * size);
    add_multiple(change, -1, moved);
  }
  system.residual(x, base);
  return gain >= 1;
}

}  // namespace lobatto
