#pragma once

#include <memory>
#include <optional>

#include "solvers/eigen/definiteness.h"
#include "solvers/eigen/load_factors.h"
#include "solvers/eigen/shifted_preconditioner.h"

namespace lobatto {

/// A preconditioner for K + shift L, where the shift is known to be below the lowest positive load factor. The nearer
/// it is to that, the less the negative factors and the higher ones slow an iteration down. Everything is collective.
class LoadedPreconditioner {
 public:
  /// For a block of `width` vectors. It starts with a shift of 0, and takes the problem's preconditioner unless another
  /// suits so many vectors better.
  LoadedPreconditioner(LoadFactorProblem& problem, int width, const SolverSettings& settings);

  /// Sets it up, unless it is already. False if the operator is singular to double precision.
  bool prepare();
  /// Null for none.
  Preconditioner* get() const { return is_lent_ ? lent_.get() : own_->get(); }
  PreconditionerUsed used() const { return is_lent_ ? problem_->preconditioner_used : own_->used(); }
  double shift() const { return shift_; }

  /// Whether K + factor L is positive definite among the vectors that are orthogonal in K to the `modes`. If it is, no
  /// more load factors lie between 0 and `factor` than there are modes. For the `witness`, see definiteness_beyond.
  Definiteness test(double factor, VectorBlock modes, Operator<double>& stiffness,
                    std::optional<Array<double>>& witness) const;

  /// To a shift that has passed the test with no modes. Call prepare() afterwards.
  void move_to(double shift);
  /// As ShiftedPreconditioner::reconsider.
  bool reconsider(double iterations);

 private:
  bool is_direct() const;
  void release_lent();

  const LoadFactorProblem* problem_;
  int width_;
  SolverSettings settings_;
  double shift_ = 0;
  bool is_lent_ = true;
  std::shared_ptr<Preconditioner> lent_;
  Eigenproblem shifted_;
  std::optional<ShiftedPreconditioner> own_;
};

}  // namespace lobatto
