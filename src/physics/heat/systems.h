// A heat model's system for each analysis. These functions start compiling the kernels, and are collective.
#pragma once

#include <memory>
#include <utility>

#include "model/systems/linear.h"
#include "model/systems/modal.h"
#include "model/systems/transient.h"
#include "physics/heat/checks.h"
#include "physics/heat/discrete.h"

namespace lobatto {

std::unique_ptr<LinearProblem> make_linear_heat(DiscreteHeat heat);
std::unique_ptr<NonlinearProblem> make_nonlinear_heat(DiscreteHeat heat);
std::unique_ptr<TransientProblem> make_transient_heat(DiscreteHeat heat);
/// -div k grad T + c T = lambda rho c_p T, with convection to an ambient of 0.
std::unique_ptr<ModalProblem> make_heat_modes(DiscreteHeat heat);

/// The common base of those systems.
template <class Problem>
class HeatSystem : public Problem {
 public:
  explicit HeatSystem(DiscreteHeat heat) : heat_(std::move(heat)) {}

  Dofs& dofs() const override { return *heat_.level.dofs; }
  void explain_bad_numbers() const override { throw_bad_heat_coefficient(heat_.input, heat_.model); }

 protected:
  const DiscreteHeat& heat() const { return heat_; }

 private:
  DiscreteHeat heat_;
};

}  // namespace lobatto
