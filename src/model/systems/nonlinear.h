#pragma once

#include <memory>
#include <optional>

#include "model/case/no_answer.h"
#include "model/systems/refinement.h"
#include "model/systems/system.h"
#include "solvers/newton.h"

namespace lobatto {

/// The state in which Newton's method, or a time step, has failed with no retry left.
struct FailedState {
  StopReason reason;
  const Array<double>& x;                       ///< the last good state, or the state that `reason` rejects
  const Array<double>* out_of_range = nullptr;  ///< the last trial whose residual was not finite, if there was one
  double time = 0;
  double load_factor = 1;  ///< below 1 if x is the last stable state as the loads were raised
};

/// What the problems that Newton's method solves have in common.
class NewtonProblem : public System {
 public:
  /// The solver whose form is the Jacobian.
  virtual LinearSolver& solver() = 0;

  /// For a linear problem, Newton's method takes one step, which is not counted as a Newton iteration.
  virtual bool is_linear() const = 0;

  /// Refines the analysis' `general` explanation with what the physics knows. Throws an input Error instead if a
  /// coefficient is the cause.
  virtual NoAnswer explain(const FailedState& failed, Explanation general) const = 0;
};

/// F(x) = 0, solved for the whole load at once.
class NonlinearProblem : public NewtonProblem {
 public:
  virtual NonlinearSystem& equations() = 0;

  virtual Array<double> first_guess() = 0;
  /// Whether the user gave the first guess. If so, the answer must be the state near that guess, and no other.
  virtual bool has_given_guess() const = 0;

  /// Prepares the solver at x. False if a coefficient is out of its range there.
  virtual bool prepare(const Array<double>& x) = 0;

  /// Begins a solve at this fraction of the loads. The factor is 1 unless the problem comes from ramped().
  virtual void set_load_factor(double factor) = 0;
  /// Sets `shift` to the change that the fixed entries of x still need to reach their values.
  virtual void find_shift(const Array<double>& x, Array<double>& shift) = 0;

  /// If a law jumps with x: the widest range of x over which it makes sense to smooth the jump.
  virtual std::optional<double> widest_smoothing() const { return std::nullopt; }
  /// Smooths the laws' jumps over a range of `width` on either side.
  virtual void set_smoothing(double /*width*/) {}

  /// Whether every disturbance decays, under the Jacobian at the x of the last residual.
  virtual bool is_stable() { return true; }
  /// For a problem that can lose stability, the same problem with loads that set_load_factor() scales. Otherwise null.
  virtual std::unique_ptr<NonlinearProblem> ramped() const { return nullptr; }

  virtual RefinedSolution refine(Array<double> x) = 0;
  /// May throw NoAnswer.
  virtual Solution solution(RefinedSolution refined) const = 0;
};

}  // namespace lobatto
