#pragma once

#include <functional>
#include <span>

#include "solvers/linear_solver.h"

namespace lobatto {

/// A load step that has converged, between two stable equilibria.
struct LoadStep {
  const Array<double>& start;
  const Array<double>& end;
  const Array<double>& prediction;  ///< Newton's first step: about the path's tangent at the start, times the step
  const Array<double>& shift;       ///< the step's increment of the prescribed displacements
  double start_factor;
  double end_factor;
  std::span<const double> residuals;  ///< the residual norms of Newton's method
};

/// Tells whether a step has followed the path of equilibria. Newton's method can jump over an unstable part of the
/// path, as when an arch snaps through, with no sign of trouble. But the step then differs from the path's tangents at
/// its ends, which a step along a smooth path approaches as it is shortened. The constructor's arguments must outlive
/// it. All methods are collective.
class PathCheck {
 public:
  /// Gives the residual in every row, at a displacement and a load factor.
  using Forces = std::function<void(const Array<double>& displacement, double factor, Array<double>& residual)>;

  /// The solver's form must be the Jacobian at the step's end.
  PathCheck(const LoadStep& step, Forces forces, LinearSolver& solver, double body_size, bool is_heated);

  /// Whether the step is close enough to the tangents to rule out a jump.
  bool is_smooth();
  /// For a step that cannot be shortened: whether it is so much longer than the tangent that it must be a jump.
  bool is_jump();

 private:
  /// The largest range of any component over the nodes: a size that ignores translations.
  double range_of(const Array<double>& vector) const;
  double norm_of(const Array<double>& vector) const;
  Array<double> sum_of(const Array<double>& first, double factor, const Array<double>& second) const;
  Array<double> forces_at(const Array<double>& displacement, double factor) const;

  bool is_nearly_linear() const;
  /// Solves for `tangent_`. Returns false if the solve fails.
  bool find_tangent();
  bool starts_softening() const;
  bool reactions_follow_tangent() const;

  LoadStep step_;
  Forces forces_;
  LinearSolver* solver_;
  Dofs* dofs_;
  bool has_shift_;
  bool is_heated_;
  Array<double> change_;
  double length_;            ///< range_of(change_)
  double noise_;             ///< a range below this is numerical noise
  Array<double> tangent_;    ///< the path's tangent at the end, times the step
  Array<double> load_rate_;  ///< the derivative of the residual along the load factor, times the step
  double load_norm_ = 0;     ///< the norm of the tangent's right-hand side
};

}  // namespace lobatto
