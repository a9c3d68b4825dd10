#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "solvers/time/forcing.h"

namespace lobatto {

/// What a case says of its steps.
struct Schedule {
  double end = 0;
  std::optional<double> step;       ///< with a tolerance, the first
  std::optional<double> tolerance;  ///< turns on adaptive steps
  std::optional<double> max_step;
  std::vector<double> stops;

  double first_step() const;
  double longest_step() const;
  /// A shift to scale the equations by, and to choose a smoother for.
  double typical_shift() const;
};

/// Chooses where steps end, by what is known without solving. Everything is collective.
class StepPlanner {
 public:
  StepPlanner(Schedule schedule, std::vector<std::unique_ptr<Forcing>> forcings);

  const Schedule& schedule() const { return schedule_; }
  /// The next time after a row of the history at which the case asks for another.
  double next_row(double time) const;

  /// The first time at which the data jump or their slope does, if one comes before the horizon.
  std::optional<double> next_break(double time, double horizon) const;

  struct Step {
    double end = 0;
    bool was_unresolved = false;  ///< a longer one would have missed a pulse or a wave
  };
  /// A step of about the wanted length, or less, which passes over no break in the data and not beyond `row`. With
  /// fixed steps, it is cut short for smooth data only if it would be grossly wrong, or `is_divided`.
  Step plan(double time, double wanted, double row, bool is_divided) const;

  bool jumps_at(double time) const;
  /// Times on either side of a break at this time.
  static double just_before(double time);
  static double just_after(double time);

 private:
  /// Where a step from this time begins to look at the data, which may jump there or be singular at 0.
  double start_after(double time) const;
  bool is_resolved(double time, double length, double tolerance) const;

  Schedule schedule_;
  std::vector<std::unique_ptr<Forcing>> forcings_;
};

}  // namespace lobatto
