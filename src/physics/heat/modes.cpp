#include <algorithm>
#include <memory>
#include <utility>

#include "physics/heat/forms.h"
#include "physics/heat/systems.h"

namespace lobatto {
namespace {

class HeatModes final : public HeatSystem<ModalProblem> {
 public:
  explicit HeatModes(DiscreteHeat discrete) : HeatSystem(std::move(discrete)), forms_(heat().spaces) {}

  double scale() const override { return forms_.scale(); }

  Eigenproblem equations() override {
    const int points = heat().input.quadrature.value;
    const auto level = [this, points](int degree) { return forms_.coarse_matrix(degree, points); };
    const auto capacity = [this, points](const std::shared_ptr<Dofs>& on, double factor) {
      return forms_.capacity(on, std::min(points, on->space().degree + 2), factor);
    };
    return {forms_.matrix(heat().level.dofs, points), forms_.capacity(heat().level.dofs, points, 1), level, capacity};
  }

 private:
  HeatForms forms_;
};

}  // namespace

std::unique_ptr<ModalProblem> make_heat_modes(DiscreteHeat heat) {
  return std::make_unique<HeatModes>(std::move(heat));
}

}  // namespace lobatto
