#pragma once

#include <memory>
#include <optional>

#include "model/case/no_answer.h"
#include "model/systems/refinement.h"
#include "model/systems/system.h"
#include "solvers/newton.h"

namespace lobatto {

/// Where Newton's method, or a time step, has failed for good.
struct Impasse {
  StopReason reason;
  const Array<double>& x;                       ///< the last good state, or the one that `reason` objects to
  const Array<double>* out_of_range = nullptr;  ///< the last trial whose residual was not finite, if there was one
  double time = 0;
  double load_factor = 1;  ///< below 1 if x is the last stable state as the loads were raised
};

/// What the problems that Newton's method solves have in common.
class NewtonProblem : public System {
 public:
  /// Its form is the Jacobian.
  virtual LinearSolver& solver() = 0;

  /// If so, Newton's method takes one step, and it does not count.
  virtual bool is_linear() const = 0;

  /// Improves on the analysis' own explanation, with what the physics knows. It throws an input Error instead if a
  /// coefficient is to blame.
  virtual NoAnswer explain(const Impasse& impasse, Explanation general) const = 0;
};

/// F(x) = 0, solved for the whole load at once.
class NonlinearProblem : public NewtonProblem {
 public:
  virtual NonlinearSystem& equations() = 0;

  virtual Array<double> first_guess() = 0;
  /// Whether that is the user's. It then asks for the state that lies near it, and no other may take its place.
  virtual bool has_given_guess() const = 0;

  /// Prepares the solver at x. False if a coefficient is out of its range there.
  virtual bool prepare(const Array<double>& x) = 0;

  /// Begins a solve at this part of the loads.
  /// The factor is 1 unless the problem comes from ramped().
  virtual void set_load_factor(double factor) = 0;
  /// Sets `shift` to what the fixed entries of x have yet to move by.
  virtual void find_shift(const Array<double>& x, Array<double>& shift) = 0;

  /// If a law jumps with x: the widest range of x over which it makes sense to smooth the jump.
  virtual std::optional<double> widest_smoothing() const { return std::nullopt; }
  /// Smooths those jumps over this range on either side.
  virtual void set_smoothing(double /*width*/) {}

  /// Whether every disturbance decays, under the Jacobian at the x of the last residual.
  virtual bool is_stable() { return true; }
  /// If stability can be lost: the same problem, with loads that set_load_factor scales.
  virtual std::unique_ptr<NonlinearProblem> ramped() const { return nullptr; }

  virtual RefinedSolution refine(Array<double> x) = 0;
  /// It may throw NoAnswer.
  virtual Solution solution(RefinedSolution refined) const = 0;
};

}  // namespace lobatto
