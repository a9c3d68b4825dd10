// What the history of a report tells of its error. Nothing here is collective.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "model/case/case.h"

namespace lobatto {

/// One column of history.csv. The times ascend, and there is at least one.
struct History {
  std::span<const double> times, values;

  /// The largest value less the smallest.
  double range() const;
  /// The mean of the absolute value over the time, without the first row.
  double typical_size() const;
};

/// The times of history.csv, and then the columns of its reports.
std::vector<std::vector<double>> columns_of_history(std::string_view text);

/// Whether the case yields or has friction, so that the length of its load steps matters.
bool depends_on_path(const Case& input);

/// Whether it is the transient of a body with inertia.
bool vibrates(const Case& input);

/// The errors in the last value of a history that the way there has left.
struct PathErrors {
  double of_steps = 0;
  /// Of the space, since the mesh's modes decay or swing too fast. The last solution alone does not show it.
  double of_rates = 0;
};

/// `energy_error` is the energy of the solution's error over that of the solution, which is also the relative error of
/// the eigenvalues of the modes that make it up.
PathErrors path_errors(const History& history, const Case& input, double energy_error);

/// The error of the steps in the largest value of a history, or in the least if `sign` is -1. `breaks` are
/// those of its times at which the loads are known to jump or to have a corner.
double step_error_of_extreme(const History& history, std::span<const double> breaks, double sign, const Case& input);

}  // namespace lobatto
