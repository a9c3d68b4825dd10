#include "physics/solid/path/load_path.h"

#include <fmt/ranges.h>

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "physics/solid/path/equilibrium.h"

namespace lobatto {
namespace {

class StaticPath final : public LoadPathProblem {
 public:
  StaticPath(const SolidCase& input, const SolidModel& model, PathRecipe recipe, Backend& backend)
      : input_(&input),
        recipe_(std::move(recipe)),
        solid_(input, model, backend),
        equilibrium_(input, model, solid_, recipe_.terms(solid_)) {}

  Dofs& dofs() const override { return *solid_.displacements; }
  double scale() const override { return solid_.forms.scale(); }
  void explain_bad_numbers() const override { recipe_.explain_bad_numbers(); }

  void prepare(std::optional<State> saved) override {
    if (!equilibrium_.prepare(saved ? &*saved : nullptr)) explain_bad_numbers();
  }

  LinearSolver& solver() override { return equilibrium_.solver(); }
  NewtonResult attempt(const LoadLevel& level) override { return equilibrium_.attempt(level); }

  std::optional<StepFault> examine(const NewtonResult& result, bool is_smallest) override {
    return equilibrium_.examine(result, is_smallest);
  }

  void accept() override { equilibrium_.accept(); }
  void reject() override { equilibrium_.reject(); }
  bool is_giving_way() const override { return equilibrium_.is_giving_way(); }
  bool is_stable() override { return equilibrium_.is_stable(); }
  Solution solution() override { return equilibrium_.solution(); }
  void linearize_at_equilibrium() override { equilibrium_.linearize_at_equilibrium(); }
  State state() const override { return equilibrium_.state(); }
  State empty_state() const override { return equilibrium_.empty_state(); }

  /// Describes the total forces and the uniform pressures.
  std::vector<std::string> describe_loads(const LoadLevel& level) const override {
    std::vector<std::string> loads;
    for (const SolidBoundaryEntry& entry : input_->boundaries) {
      std::vector<std::string> groups;
      for (const Located<std::string>& group : entry.groups) groups.push_back(group.value);
      std::vector<double> force;
      for (const Expression& component : entry.force)
        force.push_back(level.factor * component(Point{}, level.time) + 0.0);
      if (!force.empty())
        loads.push_back(fmt::format("force [{:.5g}] on {}", fmt::join(force, ", "), fmt::join(groups, ", ")));
      if (entry.pressure && !entry.pressure->varies_in_space())
        loads.push_back(fmt::format("pressure {:.5g} on {}", level.factor * (*entry.pressure)(Point{}, level.time),
                                    fmt::join(groups, ", ")));
    }
    return loads;
  }

 private:
  const SolidCase* input_;
  PathRecipe recipe_;
  DiscreteSolid solid_;
  Equilibrium equilibrium_;
};

}  // namespace

std::unique_ptr<LoadPathProblem> make_load_path(const SolidCase& input, const SolidModel& model, PathRecipe recipe,
                                                Backend& backend) {
  return std::make_unique<StaticPath>(input, model, std::move(recipe), backend);
}

}  // namespace lobatto
