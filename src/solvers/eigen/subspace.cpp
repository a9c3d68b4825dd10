#include "solvers/eigen/subspace.h"

#include <cmath>
#include <utility>

namespace lobatto {

bool Subspace::extend(std::vector<Array<double>> directions) {
  // Bounds on the eigenvalues of the Gram matrix of what is new in unit vectors: below the first it is round-off, and
  // after a pass that has made it orthonormal, so is what falls below the second.
  constexpr double round_off = 1e-13, lost = 1e-4;
  const Communicator& communicator = stiffness_->test().communicator();
  const int held = size();
  for (int pass = 0;; ++pass) {
    for (Array<double>& direction : directions) {
      stiffness_->test().zero_fixed(direction);
      vectors_.push_back(std::move(direction));
    }
    const int count = size() - held;
    if (count == 0) return true;
    measure(*stiffness_, held, gram_);
    if (!gram_.allFinite()) return false;
    if (pass == 2) break;

    SmallMatrix apart = normalising(gram_, pass == 0 ? size() : held).rightCols(count);
    // The Gram matrix of the old vectors is so near to the identity that a few steps invert it.
    for (int step = 0; step < 4; ++step) apart.topRows(held) -= SmallMatrix(gram_.topRows(held) * apart);
    const SmallSpectrum spectrum = spectrum_of(congruent(gram_, apart), communicator);
    if (pass > 0 && (spectrum.values.array() - 1).matrix().norm() + apart.topRows(held).norm() < 1e-4) break;
    directions = combinations(apart * orthonormal_combinations(spectrum, pass == 0 ? round_off : lost));
    vectors_.resize(held);
    gram_.conservativeResize(held, held);
  }
  measure(*other_, held, other_products_);
  return other_products_.allFinite();
}

SmallSpectrum Subspace::ritz_pairs() const {
  if (vectors_.empty()) return {};
  return generalized_spectrum_of(other_products_, gram_, stiffness_->test().communicator());
}

std::vector<Array<double>> Subspace::combinations(const SmallMatrix& coefficients) {
  const Dofs& dofs = stiffness_->test();
  std::vector<Array<double>> combined = new_vectors(dofs, static_cast<int>(coefficients.cols()));
  if (coefficients.size() > 0) combine_columns(dofs, vectors().first(coefficients.rows()), coefficients, combined);
  if (coefficients.rows() == 0)
    for (Array<double>& vector : combined) vector.zero();
  return combined;
}

void Subspace::restart(const SmallMatrix& kept, SmallMatrix others) {
  others.conservativeResizeLike(SmallMatrix::Zero(size(), others.cols()));
  // Near convergence they differ very little from those that are kept, so one pass would leave mostly round-off.
  for (int pass = 0; pass < 2 && others.cols() > 0; ++pass) {
    others -= kept * (kept.transpose() * (gram_ * others));
    others = others * orthonormalising(congruent(gram_, others), stiffness_->test().communicator());
  }
  SmallMatrix all(size(), kept.cols() + others.cols());
  all.leftCols(kept.cols()) = kept;
  all.rightCols(others.cols()) = others;
  vectors_ = combinations(all);
  gram_ = congruent(gram_, all);
  other_products_ = congruent(other_products_, all);
}

void Subspace::measure(Operator<double>& matrix, int first, SmallMatrix& products) {
  const int count = size() - first;
  std::vector<Array<double>> images = new_vectors(matrix.test(), count);
  for (int i = 0; i < count; ++i) matrix.apply(vectors_[first + i], images[i]);
  const SmallMatrix added = symmetric_products(matrix.test(), vectors_, images);
  products.conservativeResize(size(), size());
  products.rightCols(count) = added;
  products.bottomRows(count) = added.transpose();
}

}  // namespace lobatto
