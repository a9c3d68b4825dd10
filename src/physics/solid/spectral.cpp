#include "physics/solid/spectral.h"

#include <utility>

#include "model/systems/excitation.h"
#include "physics/solid/elastic.h"
#include "physics/solid/free_motions.h"
#include "physics/solid/loaded_solid.h"

namespace lobatto {
namespace {

/// The modal problem, with the static one on the same unknowns beside it.
template <class Problem>
class ModesWithStatics : public Problem {
 public:
  ModesWithStatics(const Case& input, const SolidModel& model, Backend& backend)
      : model_(&model),
        solid_(std::make_shared<DiscreteSolid>(input, model, backend)),
        statics_(make_elastic_statics(input, model, solid_)),
        modes_(make_solid_modes(input, model, solid_)) {}

  Dofs& dofs() const override { return modes_->dofs(); }
  std::shared_ptr<const Space> nodal_space() const override { return modes_->nodal_space(); }
  double scale() const override { return modes_->scale(); }
  void explain_bad_numbers() const override { modes_->explain_bad_numbers(); }
  Eigenproblem equations() override { return modes_->equations(); }
  Solution solution(RefinedSolution mode) const override { return modes_->solution(std::move(mode)); }

 protected:
  const SolidModel& model() const { return *model_; }
  const DiscreteSolid& solid() const { return *solid_; }
  LinearProblem& static_problem() { return *statics_; }

 private:
  const SolidModel* model_;
  std::shared_ptr<DiscreteSolid> solid_;
  std::unique_ptr<LinearProblem> statics_;
  std::unique_ptr<ModalProblem> modes_;
};

template <class Problem>
class LoadedModes final : public ModesWithStatics<Problem> {
 public:
  using ModesWithStatics<Problem>::ModesWithStatics;

  LinearProblem& statics() override { return this->static_problem(); }
  std::unique_ptr<LoadedState> loaded_state(Solution state) const override {
    return make_loaded_solid(this->model(), this->solid(), std::move(state));
  }
};

bool is_free_to_move(const SolidModel& model) {
  try {
    require_constrained(model, {});
  } catch (const Error& error) {
    if (error.status() != ExitStatus::bad_input) throw;
    return true;
  }
  return false;
}

class DrivenSolid final : public ModesWithStatics<HarmonicProblem> {
 public:
  using ModesWithStatics::ModesWithStatics;

  Excitation excitation() override {
    return {&static_problem(), given_displacements(solid().restraints, dofs().components()), is_free_to_move(model())};
  }
};

}  // namespace

std::unique_ptr<PrestressedProblem> make_prestressed_modes(const Case& input, const SolidModel& model,
                                                           Backend& backend) {
  return std::make_unique<LoadedModes<PrestressedProblem>>(input, model, backend);
}

std::unique_ptr<BucklingProblem> make_solid_buckling(const Case& input, const SolidModel& model, Backend& backend) {
  return std::make_unique<LoadedModes<BucklingProblem>>(input, model, backend);
}

std::unique_ptr<HarmonicProblem> make_driven_solid(const Case& input, const SolidModel& model, Backend& backend) {
  return std::make_unique<DrivenSolid>(input, model, backend);
}

}  // namespace lobatto
