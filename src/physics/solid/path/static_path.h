#pragma once

#include "physics/solid/path/equilibrium.h"
#include "physics/solid/path/load_path.h"

namespace lobatto {

/// A solid's path of equilibria. The case and the model must outlive it.
class StaticPath : public LoadPathProblem {
 public:
  StaticPath(const SolidCase& input, const SolidModel& model, PathRecipe recipe, Backend& backend);

  Dofs& dofs() const override { return *solid_.displacements; }
  double scale() const override { return solid_.forms.scale(); }
  void explain_bad_numbers() const override { recipe_.explain_bad_numbers(); }

  void prepare(std::optional<State> saved) override;
  LinearSolver& solver() override { return equilibrium_.solver(); }
  NewtonResult attempt(const LoadLevel& level) override { return equilibrium_.attempt(level); }

  std::optional<StepFault> examine(const NewtonResult& result, bool is_smallest) override {
    return equilibrium_.examine(result, is_smallest);
  }

  void accept() override { equilibrium_.accept(); }
  void reject() override { equilibrium_.reject(); }
  std::vector<std::unique_ptr<Forcing>> forcings() const override;
  void check_values_at(double time) const override;
  bool is_giving_way() const override { return equilibrium_.is_giving_way(); }
  bool is_stable() override { return equilibrium_.is_stable(); }
  Solution solution() override { return equilibrium_.solution(); }
  void linearize_at_equilibrium() override { equilibrium_.linearize_at_equilibrium(); }
  State state() const override { return equilibrium_.state(); }
  State empty_state() const override { return equilibrium_.empty_state(); }
  /// Describes the total forces and the uniform pressures.
  std::vector<std::string> describe_loads(const LoadLevel& level) const override;

 protected:
  const SolidCase& input() const { return *input_; }
  const DiscreteSolid& solid() const { return solid_; }
  Equilibrium& equilibrium() { return equilibrium_; }

 private:
  const SolidCase* input_;
  const SolidModel* model_;
  PathRecipe recipe_;
  DiscreteSolid solid_;
  Equilibrium equilibrium_;
};

}  // namespace lobatto
