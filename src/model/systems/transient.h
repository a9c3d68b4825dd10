#pragma once

#include <memory>
#include <vector>

#include "model/systems/nonlinear.h"
#include "model/systems/state.h"
#include "solvers/time/time_stepper.h"

namespace lobatto {

inline Schedule schedule_of(const TimeSettings& time) {
  return {time.end, time.step, time.tolerance, time.max_step, time.stops};
}

/// C(x, t) dx/dt + N(x, t) = 0. The analysis owns the stepper, which holds x.
class TransientProblem : public NewtonProblem {
 public:
  virtual TransientSystem& equations() = 0;

  /// The inputs that the steps must resolve in time, and the range that x must stay in.
  virtual std::vector<std::unique_ptr<Forcing>> forcings() const = 0;
  virtual StepBounds bounds() const = 0;

  virtual Array<double> initial_values() const = 0;

  /// Prepares the solver for the first step. False if a coefficient is out of its range.
  virtual bool start(TimeStepper& stepper) = 0;
  /// Like start(), but from a checkpoint with the arrays of empty_state(). The stepper's position is already restored.
  virtual bool resume(TimeStepper& stepper, State saved) = 0;

  /// The arrays that state() has, with no values.
  virtual State empty_state() const = 0;
  /// Everything that later steps depend on, except the stepper's position and the solver's memory.
  virtual State state(TimeStepper& stepper) = 0;

  /// Refines a copy of the stepper's current state, so that reporting does not change the later steps.
  virtual RefinedSolution refine(TimeStepper& stepper) = 0;
  virtual Solution solution(RefinedSolution refined) const = 0;
};

}  // namespace lobatto
