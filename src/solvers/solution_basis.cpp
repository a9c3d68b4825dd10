#include "solvers/solution_basis.h"

#include <cmath>
#include <utility>

#include "operators/vector_updates.h"
#include "solvers/dense/small_matrix.h"
#include "solvers/linear_solver.h"

namespace lobatto {

bool SolutionBasis::project(Operator<double>& matrix, bool is_symmetric, const Array<double>& b,
                            Array<double>& x) const {
  if (vectors_.empty()) return false;
  const Dofs& dofs = matrix.test();
  const Eigen::Index count = std::ssize(vectors_);
  SmallMatrix projected(count, count), load(count, 1);
  Array<double> product(dofs.device(), dofs.size());
  for (Eigen::Index j = 0; j < count; ++j) {
    matrix.apply(vectors_[j], product);
    for (Eigen::Index i = 0; i < count; ++i)
      projected(i, j) = is_symmetric && i < j ? projected(j, i) : dofs.dot(vectors_[i], product);
    load(j, 0) = dofs.dot(vectors_[j], b);
  }
  const SmallMatrix weights = solution_of(std::move(projected), std::move(load), dofs.communicator());
  if (!weights.allFinite()) return false;
  x.zero();
  for (Eigen::Index i = 0; i < count; ++i) add_multiple(x, weights(i, 0), vectors_[i]);
  return true;
}

void SolutionBasis::add(const Dofs& dofs, const Array<double>& x) {
  const double size = two_norm(dofs, x);
  if (!std::isnormal(size)) return;
  if (std::ssize(vectors_) == most) drop_oldest();
  Array<double> rest(dofs.device(), dofs.size());
  set_multiple(rest, 1 / size, x);
  std::vector<double> column(vectors_.size());
  for (int pass = 0; pass < 2; ++pass)  // the first leaves little but rounding of a solution that is nearly known
    for (std::size_t i = 0; i < vectors_.size(); ++i) {
      const double part = dofs.dot(vectors_[i], rest);
      add_multiple(rest, -part, vectors_[i]);
      column[i] += part;
    }
  const double new_part = two_norm(dofs, rest);
  if (new_part < 1e-13) return;
  rescale(rest, 1 / new_part);
  column.push_back(new_part);
  vectors_.push_back(std::move(rest));
  columns_.push_back(std::move(column));
}

// Without its first column, R has one entry too many in each. Givens rotations make it triangular again, and the last
// vector is then not needed.
void SolutionBasis::drop_oldest() {
  columns_.erase(columns_.begin());
  Array<double> first(vectors_.front().device(), vectors_.front().size());
  for (std::size_t j = 0; j < columns_.size(); ++j) {
    const double length = std::hypot(columns_[j][j], columns_[j][j + 1]);
    const double cosine = columns_[j][j] / length, sine = columns_[j][j + 1] / length;
    for (std::size_t later = j; later < columns_.size(); ++later) {
      std::vector<double>& column = columns_[later];
      const double upper = column[j], lower = column[j + 1];
      column[j] = cosine * upper + sine * lower;
      column[j + 1] = cosine * lower - sine * upper;
    }
    columns_[j].pop_back();
    first.copy_from(vectors_[j]);
    blend(vectors_[j], sine, vectors_[j + 1], cosine);
    blend(vectors_[j + 1], -sine, first, cosine);
  }
  vectors_.pop_back();
}

}  // namespace lobatto
