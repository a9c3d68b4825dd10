#include "analysis/repeated_linear.h"

#include <functional>
#include <optional>

#include "analysis/linear_solves.h"
#include "analysis/no_observer.h"

namespace lobatto {
namespace {

std::unique_ptr<LinearProblem> linear_problem_of(const Model& model, Backend& backend) {
  return std::get<std::unique_ptr<LinearProblem>>(model.discretize(backend));
}

}  // namespace

struct RepeatedLinearAnalysis::Work {
  Work(const Case& input, const Model& its_model, Backend& backend)
      : model(its_model), context(input, backend, observer), problem(linear_problem_of(model, backend)) {}

  const Model& model;
  NoObserver observer;
  AnalysisContext context;
  std::unique_ptr<LinearProblem> problem;
  std::optional<LinearSolves> solves;
};

RepeatedLinearAnalysis::RepeatedLinearAnalysis(const Case& input, const Model& model, Backend& backend)
    : work_(std::make_unique<Work>(input, model, backend)) {}

RepeatedLinearAnalysis::~RepeatedLinearAnalysis() = default;

Solution RepeatedLinearAnalysis::empty_solution() const {
  const Dofs& dofs = work_->problem->dofs();
  return {dofs.shared_space(), dofs.components(), std::vector<double>(dofs.size())};
}

Solution RepeatedLinearAnalysis::solve(LinearChanges changes) {
  auto& [model, observer, context, problem, solves] = *work_;
  if (changes.fixed_values && !problem->renew_fixed_values()) {
    solves.reset();
    problem = linear_problem_of(model, problem->dofs().backend());
  }
  try {
    try {
      if (solves && changes.matrix) solves->renew_matrix();
      if (!solves) solves.emplace(*problem, context, /*is_repeated=*/true);
      return problem->solve(std::bind_front(&LinearSolves::solve, &*solves));
    } catch (const BadDiagonal&) {
      problem->explain_bad_numbers();
      throw;
    }
  } catch (const Error&) {
    solves.reset();  // its preconditioner may hold numbers that are not finite
    throw;
  }
}

}  // namespace lobatto
