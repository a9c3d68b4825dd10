#pragma once

#include <span>
#include <utility>
#include <vector>

#include "operators/operator.h"
#include "solvers/krylov/krylov_iteration.h"
#include "solvers/preconditioners/preconditioner.h"

namespace lobatto {

/// Restarted flexible GMRES (Saad, 1993), for any operator and a preconditioner that rounds. It keeps two vectors for
/// each iteration since the last restart, and allocates them when it first needs them.
class Gmres final : public KrylovIteration {
 public:
  static constexpr int longest_cycle = 30;
  /// In its place, for a system that starts with a longer cycle than that: restarts cost a saddle point dearly.
  static constexpr int saddle_point_cycle = 150;

  /// `preconditioner` may be null. It restarts after `cycle` iterations, or after the longest cycle once a solve has
  /// shown that three of those are too few.
  Gmres(Operator<double>& matrix, Preconditioner* preconditioner, int cycle)
      : matrix_(&matrix), preconditioner_(preconditioner), cycle_(cycle) {}

  void restart(double norm) override;
  bool iterate(Array<double>& x, Array<double>& r) override;
  void finish(Array<double>& x) override;
  double residual_norm() const override { return norm_; }

 private:
  int steps() const { return static_cast<int>(columns_.size()); }
  Array<double>& vector_in(std::vector<Array<double>>& vectors, int index) const;
  /// Makes basis vector `index` orthonormal to those before it; returns its column of the Hessenberg matrix.
  std::vector<double> orthonormalize(int index);
  /// The Givens rotations that keep the least-squares problem triangular.
  bool add_column(std::vector<double> column);
  void begin_next_cycle(Array<double>& x, Array<double>& r);

  Operator<double>* matrix_;
  Preconditioner* preconditioner_;
  int cycle_;
  int full_cycles_ = 0;  ///< of this solve
  std::vector<Array<double>> basis_;
  std::vector<Array<double>> directions_;             ///< the basis, preconditioned
  std::vector<std::vector<double>> columns_;          ///< of the triangle
  std::vector<std::pair<double, double>> rotations_;  ///< cosine and sine
  std::vector<double> rotated_;                       ///< the right-hand side; its last entry is the residual
  double norm_ = 0;
};

}  // namespace lobatto
