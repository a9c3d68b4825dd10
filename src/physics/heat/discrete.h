#pragma once

#include <memory>

#include "model/fields/solution.h"
#include "operators/links.h"
#include "physics/heat/spaces.h"

namespace lobatto {

/// A heat model discretised at the case's degree, which all its systems share. The case and the model must outlive it.
/// All methods are collective.
struct DiscreteHeat {
  DiscreteHeat(const HeatCase& its_case, const HeatModel& its_model, Backend& backend)
      : input(its_case),
        model(its_model),
        spaces(std::make_shared<HeatSpaces>(model, backend)),
        level(spaces->at(input.degree.value)) {}

  /// The nodal values of `temperature` at t = 0, minus the datum.
  Array<double> rise_of(const Expression& temperature) const {
    return nodal_values_of(temperature.minus(model.datum), *level.dofs, level.is_split);
  }

  Solution temperature_of(const Array<double>& rise, double time) const {
    Solution solution{.space = level.dofs->shared_space(), .values = download_values(*level.dofs, rise), .time = time};
    solution.add_datum(model.datum);
    return solution;
  }

  /// Solves any coupled physics for a temperature that is an answer, and returns it.
  Solution settled(Solution temperature) const {
    if (model.coupling != nullptr) model.coupling->settle(temperature);
    return temperature;
  }

  const HeatCase& input;
  const HeatModel& model;
  std::shared_ptr<HeatSpaces> spaces;
  const HeatSpaces::Level& level;
  std::shared_ptr<void> coupled_physics = nullptr;  ///< see HeatCoupling::begin
};

}  // namespace lobatto
