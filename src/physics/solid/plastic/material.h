#pragma once

#include <optional>
#include <vector>

#include "input/rule.h"
#include "physics/solid/model.h"

namespace lobatto {

/// The rules for `yield`, `hardening` and `kinematic_hardening`.
std::vector<KeyRule> plasticity_keys();

/// Those keys of a validated material, in which the temperature has taken the place of T. Throws an Error for a table
/// that softens.
std::optional<PlasticityEntry> plasticity_of(const Value& material);

double yield_stress(const PlasticityEntry& plasticity, const Point& at, double time, double plastic_strain);

inline bool may_yield(const SolidMaterial& material) { return material.plasticity.has_value(); }
bool has_plasticity(const SolidModel& model);

/// Throws an Error if the degree is 1, and some yielding cells lock at that degree. Collective.
void refuse_locking_cells(const SolidModel& model, const Located<int>& degree);

}  // namespace lobatto
