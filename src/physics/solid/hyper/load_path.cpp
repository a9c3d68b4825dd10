#include "physics/solid/hyper/load_path.h"

#include <fmt/ranges.h>

#include <optional>
#include <string>
#include <vector>

#include "physics/solid/hyper/equilibrium.h"

namespace lobatto {
namespace {

class HyperelasticPath final : public LoadPathProblem {
 public:
  HyperelasticPath(const SolidCase& input, const HyperelasticModel& model, Backend& backend)
      : input_(&input), model_(&model), solid_(input, model.solid, backend), equilibrium_(input, model, solid_) {}

  Dofs& dofs() const override { return *solid_.dofs; }
  double scale() const override { return solid_.forms.scale(); }
  void explain_bad_numbers() const override { throw_bad_hyperelastic_coefficient(*input_, *model_); }

  void prepare(std::optional<State> saved) override { equilibrium_.prepare(saved ? &*saved : nullptr); }
  LinearSolver& solver() override { return equilibrium_.solver(); }
  NewtonResult attempt(double load_factor) override { return equilibrium_.attempt(load_factor); }

  std::optional<StepFault> examine(const NewtonResult& result, bool is_smallest) override {
    return equilibrium_.examine(result, is_smallest);
  }

  void accept() override { equilibrium_.accept(); }
  void reject() override { equilibrium_.reject(); }
  bool is_giving_way() const override { return equilibrium_.is_giving_way(); }
  bool is_stable() override { return equilibrium_.stability() == Stability::stable; }
  Solution solution() override { return equilibrium_.solution(); }
  void linearize_at_equilibrium() override { equilibrium_.linearize_at_equilibrium(); }
  State state() const override { return equilibrium_.state(); }
  State empty_state() const override { return Equilibrium::empty_state(); }

  /// Describes the total forces and the uniform pressures.
  std::vector<std::string> describe_loads(double factor) const override {
    std::vector<std::string> loads;
    for (const SolidBoundaryEntry& entry : input_->boundaries) {
      std::vector<std::string> groups;
      for (const Located<std::string>& group : entry.groups) groups.push_back(group.value);
      std::vector<double> force;
      for (const Expression& component : entry.force) force.push_back(factor * component(Point{}) + 0.0);
      if (!force.empty())
        loads.push_back(fmt::format("force [{:.5g}] on {}", fmt::join(force, ", "), fmt::join(groups, ", ")));
      if (entry.pressure && entry.pressure->is_constant())
        loads.push_back(
            fmt::format("pressure {:.5g} on {}", factor * (*entry.pressure)(Point{}), fmt::join(groups, ", ")));
    }
    return loads;
  }

 private:
  const SolidCase* input_;
  const HyperelasticModel* model_;
  DiscreteSolid solid_;
  Equilibrium equilibrium_;
};

}  // namespace

std::unique_ptr<LoadPathProblem> make_load_path(const SolidCase& input, const HyperelasticModel& model,
                                                Backend& backend) {
  return std::make_unique<HyperelasticPath>(input, model, backend);
}

}  // namespace lobatto
