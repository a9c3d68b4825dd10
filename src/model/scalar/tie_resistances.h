#pragma once

#include <memory>
#include <vector>

#include "model/forms/patch.h"
#include "model/scalar/spaces.h"

namespace lobatto {

/// Links the nodes of the model's ties, and returns the jump of each that has a resistance. Collective.
std::vector<std::shared_ptr<const LinkMatrix>> tie_unknowns(const ScalarModel& model, Dofs& dofs);

/// The integral of scale [v] [u] / R over the ties that have a resistance R. Collective.
class TieResistances {
 public:
  /// The spaces must outlive this.
  explicit TieResistances(const ScalarSpaces& spaces);

  /// The form's Dofs must be those of a level.
  void add_to(Form& form, int points, double scale) const;

 private:
  const ScalarSpaces* spaces_;
  std::vector<std::vector<Patch>> patches_;  ///< [tie]
};

/// Throws an Error on every rank if such a resistance is not positive at some point of a rule.
void check_tie_resistances(const ScalarModel& model, int points);

}  // namespace lobatto
