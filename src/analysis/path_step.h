#pragma once

#include <optional>

#include "analysis/context.h"
#include "solvers/load_steps.h"

namespace lobatto {

/// An attempt at one point of a load path.
struct PathStep {
  LoadLevel level;
  NewtonResult result;
  std::optional<StepFault> fault;

  /// A step that took so few Newton iterations may be followed by a longer one.
  bool was_easy() const { return result.iterations <= 7; }
  /// The fault is one of the linear solver, which a shorter step seldom cures.
  bool is_slow() const { return fault == StepFault::out_of_iterations || fault == StepFault::undecided; }
};

/// Makes the attempt, examines it, and counts its iterations. The caller then accepts or rejects it. Collective.
PathStep try_path_step(LoadPathProblem& problem, AnalysisContext& context, const LoadLevel& level, bool is_smallest);

/// Takes the next of the steps in which the loads grow to their full size, after as many cut-backs as it needs. Throws
/// NoAnswer if no shorter step would help. Collective.
PathStep take_load_step(LoadPathProblem& problem, AnalysisContext& context, LoadSteps& steps);

void log_accepted(const PathStep& step, const SolverTotals& totals);
void log_cut_back(const PathStep& step);

/// The ending of a path whose smallest step from `reached` has failed.
NoAnswer path_failure(const LoadPathProblem& problem, const Case& input, const LoadLevel& reached,
                      const PathStep& step);

/// The analysis of loads that follow the time, with or without inertia.
void follow_load_history(LoadPathProblem& problem, AnalysisContext& context);

}  // namespace lobatto
