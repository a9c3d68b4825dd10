#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/systems/state.h"
#include "model/systems/system.h"
#include "solvers/newton.h"

namespace lobatto {

/// Why a load step is not accepted.
enum class StepFault {
  newton_unsettled,
  inverted_cells,
  out_of_iterations,
  singular,
  other_path,  ///< it has converged, but not by following the path
  buckles,
  flutters,
  may_flutter,
  undecided,  ///< its stability is not known
  limit_load
};

/// A path of stable equilibria, as the loads and fixed values grow from 0 to their full size.
class LoadPathProblem : public System {
 public:
  /// Starts from the unloaded body, or from a checkpoint with the arrays of empty_state().
  virtual void prepare(std::optional<State> saved) = 0;
  virtual LinearSolver& solver() = 0;

  /// Seeks the equilibrium at `load_factor` from the last one. Follow it with accept() or reject().
  virtual NewtonResult attempt(double load_factor) = 0;
  /// What is wrong with an attempt that has converged, if anything. Unless it is the smallest step, a doubt is enough.
  virtual std::optional<StepFault> examine(const NewtonResult& result, bool is_smallest) = 0;
  virtual void accept() = 0;
  virtual void reject() = 0;

  /// Whether the last step that was accepted moved the body far more, for its load, than the earlier ones.
  virtual bool is_giving_way() const = 0;

  // These are of the last equilibrium.
  virtual bool is_stable() = 0;
  virtual Solution solution() = 0;
  /// Makes the solver's form the Jacobian there.
  virtual void linearize_at_equilibrium() = 0;
  /// All that later steps depend on, but for the solver's memory.
  virtual State state() const = 0;

  /// The arrays that state() has, with no values.
  virtual State empty_state() const = 0;

  /// The first few loads at this factor, for a message: "force [-1349, 0] on tip". It may be empty.
  virtual std::vector<std::string> describe_loads(double load_factor) const = 0;
};

}  // namespace lobatto
