#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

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
  const Solution& solution;  ///< only its time is needed, unless Observer::reads_step() is true
  const Totals& totals;
  std::function<State()> state = nullptr;  ///< for a checkpoint; modes have none
  /// Of a harmonic response: the solution a quarter of a cycle before `solution`, which is the real part.
  const Solution* imaginary = nullptr;
};

/// Receives the progress of an analysis, and hides files and POSIX signals from it. All methods are collective.
class Observer {
 public:
  Observer() = default;
  Observer(const Observer&) = delete;
  Observer& operator=(const Observer&) = delete;
  virtual ~Observer() = default;

  /// Comes before any solve. `space` is that of the solutions to come.
  virtual void note_unknowns(std::int64_t count, const std::shared_ptr<const Space>& space) = 0;

  /// The solution, or the modes, of an earlier pass on a coarser space. They are unknowns in the user's units, and
  /// have not had the constraints applied. There may be none.
  virtual std::vector<Array<double>> guesses(Dofs& /*dofs*/) { return {}; }

  /// Begins a series of steps. If the run continues from a checkpoint, this sets `totals` and returns `empty_state`
  /// with its numbers and arrays filled in. The analysis must then record that step again.
  virtual std::optional<State> begin_steps(const Dofs& dofs, State empty_state, Totals& totals) = 0;

  /// Whether record_step needs the values of the solution.
  virtual bool reads_step(int number, bool is_last) const = 0;

  /// Whether the states between the rows of the history are of use.
  virtual bool reads_inner_steps() const { return false; }

  /// Sees such a state, which gets no row. `is_at_break` means that the loads jump there, or their slope does.
  virtual void see_inner_step(const Solution& /*solution*/, bool /*is_at_break*/) {}

  /// Comes before the steps of the modes.
  virtual void note_eigenvalues(std::span<const double> /*values*/) {}

  /// Records a step. Pass only steps that have converged, since they are stored as answers. Returns the Error to stop
  /// with, if a signal has asked the run to stop. Throws NoAnswer if a report has no valid value.
  virtual std::optional<Error> record_step(const Step& step) = 0;
};

}  // namespace lobatto
