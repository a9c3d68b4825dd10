#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "model/systems/load_level.h"
#include "model/systems/state.h"
#include "model/systems/system.h"
#include "solvers/newton.h"
#include "solvers/time/forcing.h"

namespace lobatto {

/// Why a load step is not accepted.
enum class StepFault {
  newton_not_converged,
  inverted_cells,
  out_of_iterations,
  singular,
  other_path,  ///< Newton's method has converged, but to an equilibrium on another path
  buckles,
  flutters,
  may_flutter,
  undecided,  ///< the equilibrium's stability could not be decided
  limit_load
};

/// A path of stable equilibria, as the loads and fixed values grow from 0 to their full size, or follow the time. In a
/// transient, the body's inertia is among the forces.
class LoadPathProblem : public System {
 public:
  /// Starts from the unloaded body, or from a checkpoint with the arrays of empty_state().
  virtual void prepare(std::optional<State> saved) = 0;
  virtual LinearSolver& solver() = 0;

  /// Seeks the equilibrium at `level`, starting from the last one. Call accept() or reject() afterwards.
  virtual NewtonResult attempt(const LoadLevel& level) = 0;
  /// The fault of an attempt that has converged, if it has one. Unless `is_smallest` says that the step cannot be
  /// shortened, a suspected fault is enough.
  virtual std::optional<StepFault> examine(const NewtonResult& result, bool is_smallest) = 0;
  virtual void accept() = 0;
  virtual void reject() = 0;

  /// What the steps of a history must resolve.
  virtual std::vector<std::unique_ptr<Forcing>> forcings() const = 0;
  /// Throws an Error if a coefficient is out of its range at this time. It is slow.
  virtual void check_values_at(double time) const = 0;
  /// For a body with inertia: finds its velocity and acceleration at the start, or just after the loads have jumped.
  virtual NewtonResult take_jump(double /*time*/, double /*next_step*/) {
    return {{true, 0, 0, StopReason::rtol}, 0, {}};
  }
  /// For such a body: the error of an attempt that has converged, relative to the largest displacement so far.
  virtual double step_error() { return 0; }

  /// Whether the last accepted step moved the body far more, per unit load, than the earlier steps.
  virtual bool is_giving_way() const = 0;

  // is_stable() and solution() refer to the last accepted equilibrium.
  virtual bool is_stable() = 0;
  virtual Solution solution() = 0;
  /// Makes the solver's form the Jacobian at the last accepted equilibrium.
  virtual void linearize_at_equilibrium() = 0;
  /// Everything that later steps depend on, except the solver's memory.
  virtual State state() const = 0;

  /// The arrays that state() has, with no values.
  virtual State empty_state() const = 0;

  /// Describes the first few loads at this level, for a message: "force [-1349, 0] on tip". May be empty.
  virtual std::vector<std::string> describe_loads(const LoadLevel& level) const = 0;
};

}  // namespace lobatto
