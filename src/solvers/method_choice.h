#pragma once

#include <array>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "operators/form.h"
#include "solvers/direct/cost_model.h"
#include "solvers/schwarz/choice.h"
#include "solvers/settings.h"

namespace lobatto {

struct Factorisation;

/// Chooses which degree is factorised, if any: see CostModel for the methods' numbers. What it says depends on its
/// arguments alone, so a restart chooses alike. Everything is collective.
class MethodChoice {
 public:
  using FormAt = std::function<const Form&(int degree)>;

  /// `form_at` gives the forms of multigrid's lower degrees. It is null if none of those may be factorised.
  MethodChoice(const Form& form, FormAt form_at, const SmootherPlan& smoother, const SolverSettings& settings,
               bool has_convection = false);

  /// Whether the settings leave the choice to it.
  bool is_free() const { return is_free_; }
  bool is_direct(int method) const { return method == dofs_->space().degree; }

  int first(const Demand& demand);
  /// Whether it might have chosen this method, with the memory that there is now.
  bool allows(int method);

  /// A stronger method that would do the work in less time than the present one needs for `iterations`.
  std::optional<int> cheaper(int present, double iterations, const Demand& demand);
  /// A stronger method than one that has failed, if it takes no longer than so many of that one's iterations, or a
  /// second.
  std::optional<int> rescue(int present, double iterations, const Demand& demand);

  double iteration_seconds(int method, const Demand& demand);
  /// What a set-up costs, in iterations.
  double set_up_iterations(int method);

  /// Null for the method 0. The first call for a method logs it, and throws an Error if it cannot fit the memory.
  std::shared_ptr<const Factorisation> plan(int method);

 private:
  std::optional<int> stronger(int present, double seconds, const Demand& demand);
  const std::shared_ptr<Factorisation>& ordered(int degree);
  direct::FactorSize size_of(int method);

  const Dofs* dofs_;
  std::vector<std::array<std::int64_t, 2>> links_;  ///< see plan_elimination
  FormAt form_at_;
  SolverSettings settings_;
  bool is_free_;
  bool has_convection_;
  double memory_bytes_;
  CostModel costs_;
  std::map<int, std::shared_ptr<Factorisation>> plans_;  ///< by degree
  int announced_ = 0;
};

/// Whether the first method is chosen by its cost. A case that names a smoother wants multigrid to start.
inline bool starts_by_cost(const SolverSettings& settings) {
  return settings.preconditioner == PreconditionerKind::automatic && settings.krylov != KrylovMethod::petsc &&
         settings.smoother == SmootherKind::automatic;
}

/// ProblemCounts::smoothing_effort, where a solid has this effort without lines.
double smoothing_cost(const SmootherPlan& smoother, double effort);

/// The name of what runs, for a problem of this degree.
PreconditionerUsed preconditioner_of(PreconditionerKind kind, int method, int degree);

/// How many more iterations are likely, from the residuals so far.
class Forecast {
 public:
  void observe(double residual);

  /// At the rate of the later half of the iterations. A plateau may end at any time, so it is at most twice as many as
  /// have been taken.
  double iterations_to(double target) const;

 private:
  std::vector<double> least_;  ///< the lowest residual up to each iteration
};

}  // namespace lobatto
