#include "solvers/krylov/gmres.h"

#include <algorithm>
#include <cmath>

#include "kernels/loops/krylov.h"
#include "operators/vector_updates.h"

namespace lobatto {
namespace {

using kernels::group_size;

/// With the first `count` vectors, in one reduction over the ranks.
std::vector<double> dots_with(const Dofs& dofs, const Array<double>& x, const std::vector<Array<double>>& vectors,
                              int count) {
  std::vector<double> dots;
  for (int first = 0; first < count; first += group_size) {
    kernels::GroupDots body{{}, x.data(), {}};
    for (int k = 0; k < group_size; ++k) body.group[k] = vectors[std::min(first + k, count - 1)].data();
    for (const double dot : dofs.device().sum(dofs.owned_size(), body)) dots.push_back(dot);
  }
  dots.resize(count);
  dofs.communicator().reduce(std::span(dots), MPI_SUM);
  return dots;
}

void add_combination(Array<double>& x, double sign, const std::vector<double>& weights,
                     const std::vector<Array<double>>& vectors) {
  const int count = static_cast<int>(weights.size());
  for (int first = 0; first < count; first += group_size) {
    kernels::AddGroup body{{}, x.data(), {}, {}};
    for (int k = 0; k < group_size; ++k) {
      body.group[k] = vectors[std::min(first + k, count - 1)].data();
      body.weights[k] = first + k < count ? sign * weights[first + k] : 0;
    }
    x.device().for_each(x.size(), body);
  }
}

}  // namespace

void Gmres::restart(double norm) {
  norm_ = norm;
  columns_.clear();
  rotations_.clear();
  rotated_ = {norm};
  full_cycles_ = 0;
}

Array<double>& Gmres::vector_in(std::vector<Array<double>>& vectors, int index) const {
  if (index == std::ssize(vectors)) vectors.push_back(matrix_->test().zeros<double>());
  return vectors[index];
}

bool Gmres::iterate(Array<double>& x, Array<double>& r) {
  if (steps() == cycle_ && full_cycles_ == 2) cycle_ = cycle_ > longest_cycle ? saddle_point_cycle : longest_cycle;
  if (steps() == cycle_) begin_next_cycle(x, r);
  const int step = steps();
  if (step == 0) set_multiple(vector_in(basis_, 0), 1 / norm_, r);
  Array<double>& product = vector_in(basis_, step + 1);
  if (preconditioner_) preconditioner_->apply(basis_[step], 1, vector_in(directions_, step));
  matrix_->apply(preconditioner_ ? directions_[step] : basis_[step], product);
  return add_column(orthonormalize(step + 1));
}

// Classical Gram-Schmidt, and again if it has cancelled three digits: the caller recomputes the true residual.
std::vector<double> Gmres::orthonormalize(int index) {
  const Dofs& dofs = matrix_->test();
  Array<double>& vector = basis_[index];
  std::vector<double> column(index + 1);
  for (int pass = 0; pass < 2; ++pass) {
    const std::vector<double> dots = dots_with(dofs, vector, basis_, index);
    add_combination(vector, -1, dots, basis_);
    double removed = 0;
    for (int k = 0; k < index; ++k) {
      column[k] += dots[k];
      removed += dots[k] * dots[k];
    }
    column[index] = std::sqrt(dofs.dot(vector, vector));
    if (column[index] > 1e-3 * std::sqrt(removed)) break;
  }
  const double factor = column[index] > 0 ? 1 / column[index] : 0;
  rescale(vector, factor);
  return column;
}

bool Gmres::add_column(std::vector<double> column) {
  const int step = steps();
  for (int k = 0; k < step; ++k) {
    const auto [cosine, sine] = rotations_[k];
    const double upper = cosine * column[k] + sine * column[k + 1];
    column[k + 1] = cosine * column[k + 1] - sine * column[k];
    column[k] = upper;
  }
  const double pivot = std::hypot(column[step], column[step + 1]);
  if (!std::isnormal(pivot)) return false;
  const auto [cosine, sine] = rotations_.emplace_back(column[step] / pivot, column[step + 1] / pivot);
  column[step] = pivot;
  columns_.push_back(std::move(column));
  rotated_.push_back(-sine * rotated_[step]);
  rotated_[step] *= cosine;
  norm_ = std::abs(rotated_.back());
  return true;
}

void Gmres::finish(Array<double>& x) {
  std::vector<double> weights(rotated_.begin(), rotated_.end() - 1);
  for (int k = steps() - 1; k >= 0; --k) {
    weights[k] /= columns_[k][k];
    for (int row = 0; row < k; ++row) weights[row] -= columns_[k][row] * weights[k];
  }
  add_combination(x, 1, weights, preconditioner_ ? directions_ : basis_);
  restart(norm_);
}

// The residual is the last entry of the right-hand side, rotated back and taken in the basis.
void Gmres::begin_next_cycle(Array<double>& x, Array<double>& r) {
  std::vector<double> weights(steps() + 1);
  weights.back() = rotated_.back();
  for (int k = steps() - 1; k >= 0; --k) {
    weights[k] = -rotations_[k].second * weights[k + 1];
    weights[k + 1] *= rotations_[k].first;
  }
  r.zero();
  add_combination(r, 1, weights, basis_);
  const int full_cycles = full_cycles_ + 1;
  finish(x);
  restart(std::sqrt(matrix_->test().dot(r, r)));
  full_cycles_ = full_cycles;
}

}  // namespace lobatto
