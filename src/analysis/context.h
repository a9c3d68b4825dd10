#pragma once

#include <functional>

#include "analysis/result.h"
#include "base/stopwatch.h"
#include "model/model.h"

namespace lobatto {

/// What every analysis is given, and the result that it fills in. All methods are collective.
class AnalysisContext {
 public:
  AnalysisContext(const Case& the_input, Backend& backend, Observer& the_observer)
      : input(the_input), observer(the_observer), backend_(&backend), compiled_(backend.compile_seconds()) {}

  /// The seconds since the last lap, less the wait for the compiler.
  double lap();
  /// These two add a lap to the set-up time or to the solve time.
  void end_set_up();
  void end_solve() { result.totals.solve_seconds += lap(); }

  SolverTotals& solver_totals() { return result.totals.solver; }
  /// Adds a solve's iterations to the totals, and makes it the last solve.
  void count(const SolveResult& solve);
  void note_preconditioner(const PreconditionerUsed& used);
  /// Records Newton's last residuals and its stop reason in the totals, but not its iteration counts.
  void note_ending(const NewtonResult& newton, bool is_linear);
  /// Counts the refinement of a steady solution. If the refinement has failed, its reason becomes the run's.
  void count_refinement(const SolveResult& corrections);

  /// Assembles the form for the result, if the case asks for its matrix.
  void keep_matrix(const Form& form, const System& system);

  /// Calls `work`. If it throws NoAnswer, stores the failure in the result. Returns whether the result has no failure.
  bool succeeds(const std::function<void()>& work);

  const Case& input;
  Observer& observer;
  Result result;

 private:
  Backend* backend_;
  Stopwatch clock_;
  double compiled_;
};

// The analyses, each in a file of its own.
void analyse(LinearProblem& problem, AnalysisContext& context);
void analyse(FitProblem& problem, AnalysisContext& context);
void analyse(NonlinearProblem& problem, AnalysisContext& context);
void analyse(TransientProblem& problem, AnalysisContext& context);
void analyse(LoadPathProblem& problem, AnalysisContext& context);
void analyse(ModalProblem& problem, AnalysisContext& context);
void analyse(PrestressedProblem& problem, AnalysisContext& context);
void analyse(BucklingProblem& problem, AnalysisContext& context);
void analyse(HarmonicProblem& problem, AnalysisContext& context);

}  // namespace lobatto
