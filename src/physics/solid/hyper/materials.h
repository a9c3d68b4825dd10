#pragma once

#include <vector>

#include "physics/solid/fields.h"
#include "physics/solid/hyper/laws/hyperelasticity.h"

namespace lobatto {

/// A solid model with a strain energy for each material.
struct HyperelasticModel {
  SolidModel solid;
  std::vector<HyperelasticExpressions> materials;
};

/// Collective, and throws on every rank.
HyperelasticModel bind_hyperelastic_model(const SolidCase& input, const Mesh& mesh);

/// The law that gives the Cauchy stress, the Green strain and the strain energy. The model must outlive it.
SolidLaw hyperelastic_law(const HyperelasticModel& model);

/// Checks the strain energies' coefficients, as check_coefficients does for the rest of a solid. Collective.
void check_strain_energies(const SolidCase& input, const HyperelasticModel& model, int count);

/// Throws the Error that names the coefficient behind a number that is not finite. Slow, and collective.
[[noreturn]] void throw_bad_hyperelastic_coefficient(const SolidCase& input, const HyperelasticModel& model);

}  // namespace lobatto
