#pragma once

#include <span>

#include "problem/results/observables.h"
#include "problem/solid/fields.h"
#include "problem/solid/restraints.h"

namespace lobatto {

/// What reactions and moments need besides the displacement. It borrows its parts.
struct SupportState {
  std::span<const Restraint> restraints;
  /// [node][component], over all of this rank's nodes: internal forces and springs less loads, in every row and in the
  /// user's units. At a restrained node it is the force of the supports on the body.
  std::span<const double> residual;
  double load_factor = 1;  ///< of the model's tractions and pressures
};

/// The model must outlive the result, and so must `state`, which is read when a reaction or a moment is reported.
Observables solid_observables(const Case& input, const SolidModel& model, const SolidLaw& law,
                              const SupportState& state);

}  // namespace lobatto
