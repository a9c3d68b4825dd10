#include <memory>
#include <utility>

#include "physics/heat/failures.h"
#include "physics/heat/forms.h"
#include "physics/heat/refinement.h"
#include "physics/heat/systems.h"

namespace lobatto {
namespace {

class LinearHeat final : public HeatSystem<LinearProblem> {
 public:
  explicit LinearHeat(DiscreteHeat discrete)
      : HeatSystem(std::move(discrete)), points_(heat().input.quadrature.value), forms_(heat().spaces) {}

  double scale() const override { return forms_.scale(); }

  LinearSystem matrix() override {
    return {forms_.matrix(heat().level.dofs, points_),
            [this](int degree) { return forms_.coarse_matrix(degree, points_); }};
  }

  Array<double> load() override {
    Array<double> vector(dofs().device(), dofs().size());
    Operator<double>(forms_.load(heat().level.dofs, points_), Usage::once).apply_to_all_rows({}, vector);
    return vector;
  }

  RefinedSolution refine(LinearSolver& solver, const Array<double>& load, Loading /*loading*/,
                         Array<double> x) override {
    const auto residual = [&](const Array<double>& rise, Array<double>& r) { linear_residual(solver, load, rise, r); };
    return HeatRefinement(heat().input, *heat().spaces, solver, scale(), residual).refine_steady(std::move(x));
  }

  Solution solve(const LinearSolve& solve) override {
    const FixedNodes& fixed = heat().level.fixed;
    return steady_temperature(heat(), solve(*this, {fixed.nodes, fixed.values}, Loading::with_load));
  }

 private:
  int points_;
  HeatForms forms_;
};

}  // namespace

std::unique_ptr<LinearProblem> make_linear_heat(DiscreteHeat heat) {
  return std::make_unique<LinearHeat>(std::move(heat));
}

}  // namespace lobatto
