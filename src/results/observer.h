#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "io/summary.h"
#include "model/fields/solution.h"
#include "model/systems/state.h"

namespace lobatto {

/// The work of an analysis so far.
struct Totals {
  SolverTotals solver;
  double solve_seconds = 0;
};

/// One of a series of time steps, load steps or modes.
struct Step {
  int number = 0;
  bool is_last = false;
  const Solution& solution;  ///< it need have only its time, unless the observer reads this step
  const Totals& totals;
  std::function<State()> state = nullptr;  ///< for a checkpoint; modes have none
};

/// What an analysis tells of its progress, and all that it knows of files and signals. Everything is collective.
class Observer {
 public:
  Observer() = default;
  Observer(const Observer&) = delete;
  Observer& operator=(const Observer&) = delete;
  virtual ~Observer() = default;

  virtual void count_unknowns(std::int64_t count) = 0;

  /// Begins a series of steps with a state. If the run continues an earlier one, it fills in the state's numbers and
  /// arrays, sets `totals`, and returns the state. The analysis then records that step again.
  virtual std::optional<State> begin_steps(const Dofs& dofs, State empty_state, Totals& totals) = 0;

  /// Whether record_step needs the values of the solution.
  virtual bool reads_step(int number, bool is_last) const = 0;

  /// Give it only steps that have converged: the others would pass for answers. It returns why the run must stop here,
  /// if a signal has asked for that. It throws NoAnswer if a report has no right value.
  virtual std::optional<Error> record_step(const Step& step) = 0;
};

}  // namespace lobatto
