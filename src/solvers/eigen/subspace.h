#pragma once

#include <vector>

#include "operators/operator.h"
#include "solvers/eigen/vector_block.h"

namespace lobatto {

/// A basis that grows, with the projections on it of two symmetric operators: a positive definite stiffness, in which
/// it is nearly orthonormal, and any other. Everything is collective.
class Subspace {
 public:
  /// Both must outlive it.
  Subspace(Operator<double>& stiffness, Operator<double>& other) : stiffness_(&stiffness), other_(&other) {}

  int size() const { return static_cast<int>(vectors_.size()); }
  VectorBlock vectors() { return vectors_; }

  /// Adds the part of these directions that is new, which may be none. False if it has met numbers that are not finite.
  bool extend(std::vector<Array<double>> directions);

  /// The Ritz pairs of other x = value stiffness x. The vectors are coefficients, and are orthonormal in the stiffness.
  SmallSpectrum ritz_pairs() const;

  /// One vector for each column. Rows that the matrix lacks count as 0.
  std::vector<Array<double>> combinations(const SmallMatrix& coefficients);

  /// Shrinks to the combinations `kept`, which are orthonormal, and to what `others` add to them. The first columns of
  /// the new basis are `kept`.
  void restart(const SmallMatrix& kept, SmallMatrix others);

 private:
  /// Fills in the products of the vectors from `first` on with all.
  void measure(Operator<double>& matrix, int first, SmallMatrix& products);

  Operator<double>* stiffness_;
  Operator<double>* other_;
  std::vector<Array<double>> vectors_;
  SmallMatrix gram_;
  SmallMatrix other_products_;
};

}  // namespace lobatto
