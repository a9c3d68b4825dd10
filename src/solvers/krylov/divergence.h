#pragma once

namespace lobatto {

/// The residual of conjugate gradients may rise by the root of the condition number on its way down. An operator that
/// lets it rise by this factor is so nearly singular that rounding the solution would swamp the loads.
inline constexpr double divergent_growth = 1e12;

/// Tells from the residuals of one Krylov iteration whether it is diverging or has stagnated.
class DivergenceWatch {
 public:
  enum class Trend { hopeful, growing, stagnant };

  /// `reference` is the norm of the right-hand side. `cycle` is the length of a restarted method's cycle, and 0 for a
  /// method that never restarts, since that may leave a plateau of any length.
  DivergenceWatch(double reference, int cycle, int max_iterations)
      : reference_(reference), cycle_(cycle), max_iterations_(max_iterations) {}

  /// Takes the norm of the residual after each iteration.
  Trend observe(double norm);

 private:
  double reference_;
  int cycle_;
  int max_iterations_;
  int iterations_ = 0;
  int iterations_too_high_ = 0;
  double earlier_norm_ = 0;  ///< at the last test for stagnation
};

}  // namespace lobatto
