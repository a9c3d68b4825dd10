#pragma once

#include <vector>

#include "physics/solid/fields.h"
#include "physics/solid/hyper/laws/hyperelasticity.h"

namespace lobatto {

/// A solid model with a strain energy for each material.
struct HyperelasticModel {
  SolidModel solid;
  std::vector<RubberExpressions> materials;
};

/// Collective; so are its errors.
HyperelasticModel bind_hyperelastic_model(const SolidCase& input, const Mesh& mesh);

/// Cauchy's stress, Green's strain and the strain energy. The model must outlive it.
SolidLaw hyperelastic_law(const HyperelasticModel& model);

/// As check_coefficients does for the rest of a solid. Collective.
void check_strain_energies(const SolidCase& input, const HyperelasticModel& model, int count);

/// Throws the Error that names the coefficient behind a number that is not finite. Slow, and collective.
[[noreturn]] void blame_hyperelastic_coefficient(const SolidCase& input, const HyperelasticModel& model);

/// Lists of factors for the materials' densities. The first is all 1. Each later one takes the next stiffer material,
/// and makes those that are softer lighter in proportion, so that their modes are no slower. Collective.
std::vector<std::vector<double>> lightened_densities(const SolidModel& model);

}  // namespace lobatto
