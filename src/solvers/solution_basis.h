#pragma once

#include <vector>

#include "operators/operator.h"

namespace lobatto {

/// An orthonormal basis of the last few solutions of similar systems. A solution depends smoothly on the coefficients,
/// so its Galerkin projection onto that basis is a good first guess for the next system. Everything is collective.
class SolutionBasis {
 public:
  static constexpr int most = 8;

  /// Sets x to the projection of the solution of A x = b. Returns false, and leaves x alone, if there is none.
  bool project(Operator<double>& matrix, bool is_symmetric, const Array<double>& b, Array<double>& x) const;

  /// In a full basis, x takes the place of the oldest solution.
  void add(const Dofs& dofs, const Array<double>& x);

 private:
  void drop_oldest();

  std::vector<Array<double>> vectors_;
  /// The columns of R, where the solutions are Q R and Q is the basis. Column j has j + 1 entries.
  std::vector<std::vector<double>> columns_;
};

}  // namespace lobatto
