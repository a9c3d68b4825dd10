#include "solvers/step_mixing.h"

#include <Eigen/Dense>
#include <cmath>
#include <utility>

#include "operators/vector_updates.h"
#include "solvers/linear_solver.h"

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

}  // namespace lobatto
