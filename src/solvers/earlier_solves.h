#pragma once

#include <deque>
#include <vector>

#include "operators/operator.h"

namespace lobatto {

/// The first residuals of the last few solves of a series, and the steps that removed them. A smooth transient has few
/// live modes, so a combination of those steps removes most of the next residual too (Fischer, Comput. Methods Appl.
/// Mech. Engrg. 163, 1998). Everything is collective.
class EarlierSolves {
 public:
  /// Each is two vectors.
  static constexpr int most = 8;

  explicit EarlierSolves(Operator<double>& jacobian) : jacobian_(&jacobian) {}

  /// The Jacobian is about to change by more than a little, so the residuals are worked out again from the steps.
  void jacobian_changed() { is_stale_ = true; }

  /// Starts a solve from x, whose residual has this norm. If it returns true, x - `step` promises a far smaller one.
  bool start(const Array<double>& x, const Array<double>& residual, double norm, Array<double>& step);

  /// The solve has converged at x.
  void finish(const Array<double>& x);

 private:
  /// Scaled so that the residual has a norm of about 1.
  struct Solve {
    Array<double> residual;
    Array<double> step;
    std::vector<double> products;  ///< of the residual with each earlier one, oldest first, and then with itself
  };

  void measure(Solve& solve, std::size_t earlier) const;

  Operator<double>* jacobian_;
  std::deque<Solve> solves_;
  Solve current_;  ///< its step is the first x until finish()
  double norm_ = 0;
  bool is_stale_ = false;
};

}  // namespace lobatto
