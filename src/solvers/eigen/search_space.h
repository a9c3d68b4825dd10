#pragma once

#include <vector>

#include "operators/operator.h"
#include "solvers/eigen/eigensolver.h"
#include "solvers/eigen/vector_block.h"

namespace lobatto {

/// How near a Ritz vector x is to an eigenvector. Norms are over |M x|, so all are in the eigenvalue's units.
struct RitzPair {
  double value = 0;
  double mass = 0;       ///< x . M x
  double residual = 0;   ///< |K x - value M x|
  double round_off = 0;  ///< the floor of the residual
  double stiffness = 0;  ///< the Rayleigh quotient of K's diagonal
};

/// LOBPCG's basis: the Ritz vectors, then the directions in which to improve them. No vector's product with K or M is
/// carried from one iteration to the next, so none drifts. The basis is kept well conditioned in K + unit M, where
/// `unit` is about the highest Ritz value; that is definite even if K or M is not. Everything is collective.
class SearchSpace {
 public:
  /// Starts compiling. `width` is the most Ritz vectors that it will keep.
  SearchSpace(const Eigenproblem& problem, int width);

  /// Starts from any guesses and from noise, and gives the Rayleigh quotient of the noise, which is typical of the
  /// highest eigenvalues. `diagonal` is that of K. Throws BadDiagonal.
  double start(Array<double> diagonal, std::vector<Array<double>> guesses = {});

  /// Of the Ritz vectors, ascending but for round-off. There are fewer than `width` if the whole space has fewer.
  const std::vector<RitzPair>& pairs() const { return pairs_; }

  /// One iteration for the pairs listed. Returns false if it has met numbers that are not finite.
  bool improve(const std::vector<int>& active, Preconditioner* preconditioner);

  /// r . T r / x . M x of each pair in the last improve(), before its step, where T is the preconditioner and r the
  /// residual. If T is the inverse of K, the step lowers the eigenvalue by at least that much.
  const std::vector<double>& residual_energies() const { return residual_energies_; }

  /// The Ritz vectors. This ends the search.
  std::vector<Array<double>> release();

 private:
  VectorBlock columns(int first, int count) { return VectorBlock(basis_).subspan(first, count); }
  VectorBlock spares(int first, int count) { return VectorBlock(spares_).subspan(first, count); }
  SmallMatrix inner_products() const { return stiffness_products_ + unit_ * mass_products_; }

  void project(VectorBlock vectors) const;
  /// Replaces the columns from `first` on by these combinations of all.
  void transform(int first, const SmallMatrix& coefficients);
  /// Fills in the products of the columns from `first` on with all. M times those columns is left in `mass_images`.
  void measure(int first, VectorBlock stiffness_images, VectorBlock mass_images);
  /// Measures the directions from `first_new` on. If the directions are nearly dependent, it makes them orthonormal or
  /// drops them.
  bool condition_directions(int first_new);
  /// Whether the last steps' inner products, as they follow from those of the basis before, are accurate enough.
  bool may_carry_products(const std::vector<int>& active) const;
  /// Rayleigh-Ritz. The steps that the pairs in `active` take become the first directions.
  void choose_ritz_vectors(const std::vector<int>& active);
  /// Leaves the residuals in the first spares.
  void assess();

  const Eigenproblem* problem_;
  Dofs* dofs_;
  int width_;
  Operator<double> stiffness_;
  Operator<double> mass_;
  Array<double> diagonal_;
  std::vector<Array<double>> basis_;
  std::vector<Array<double>> spares_;
  int ritz_count_ = 0;
  int size_ = 0;  ///< of the basis in use
  int iterations_ = 0;
  double unit_ = 1;
  double drift_ = 1;  ///< how much the rounding in the inner products has grown since they were measured
  SmallMatrix stiffness_products_;
  SmallMatrix mass_products_;
  std::vector<RitzPair> pairs_;
  std::vector<double> residual_norms_;
  std::vector<double> residual_energies_;
};

}  // namespace lobatto
