#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "estimate/evidence.h"
#include "results/job.h"

namespace lobatto {

struct History;

/// Makes the quick estimates of one stage's answers as its solutions arrive, and puts them in the job's summary. All
/// methods are collective.
class StageEstimator {
 public:
  struct Purpose {
    bool needs_whole = false;  ///< a later stage takes a field from this one
    bool guides_refinement = false;
  };

  /// The job must outlive this.
  StageEstimator(Job& job, Observables observables, Purpose purpose)
      : job_(&job), observables_(std::move(observables)), purpose_(purpose) {}

  /// For the one solution of a steady analysis, once its reports are in the summary.
  void see_solution(const Solution& solution, AdjointSolver* adjoint);

  /// The same for each time step, load step or mode. The values of a step that is not the last may be missing.
  void see_step(int number, const Solution& solution, bool is_last);

  /// The same for a state between two rows, as Observer::see_inner_step().
  void see_inner_step(const Solution& solution, bool is_at_break);

  /// After the last step. `history` is the text of history.csv.
  void end_series(std::string_view history);

  /// As Evidence::whole, for the final solution.
  const ErrorEstimate& whole() const { return whole_; }
  /// Of the solution, or of each mode, if the estimates guide refinement.
  const std::vector<std::shared_ptr<const CellErrors>>& cell_errors() const { return cell_errors_; }

 private:
  /// Returns Evidence::whole.
  ErrorEstimate estimate(const Solution& solution, std::vector<Answer> answers, AdjointSolver* adjoint);
  /// Copies the solution of a step, if the estimates at the end may need it.
  void keep_if_needed(const Solution& solution);
  void scale_to_lost_extreme(const Answer& answer) const;
  void widen_scale(const Answer& answer, const Solution& last) const;
  void see_last_step(const Solution& solution);
  double step_error_over_time(const ReportEntry& entry, const History& history) const;

  Job* job_;
  Observables observables_;
  Purpose purpose_;
  ErrorEstimate whole_;
  std::vector<std::shared_ptr<const CellErrors>> cell_errors_;
  std::shared_ptr<const Space> vertices_of_modes_;

  struct Moment {
    double time;
    bool is_at_break;
  };
  std::vector<Moment> moments_;  ///< of Job::passing_values
  /// By the name of a report with `over: time`: the solution that had its extreme.
  std::map<std::string, std::shared_ptr<const Solution>> at_extremes_;
  /// A vibration may end as it passes through rest, where only its errors are left. This is one of its widest swings.
  std::shared_ptr<const Solution> widest_swing_;
  double widest_amplitude_ = 0;
  double energy_error_ = 0;  ///< the space's part of Evidence::whole, for a solution that is typical of the series
};

}  // namespace lobatto
