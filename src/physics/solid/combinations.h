#pragma once

#include "physics/solid/model.h"

namespace lobatto {

/// Throws an Error that names two features of the case which do not work together.
void refuse_unbuilt_combinations(const SolidCase& input, Kinematics kinematics);

/// The same for what shows only on the mesh, in a case of buckling or prestress. Collective.
void refuse_unbuilt_loaded_modes(const SolidCase& input, const SolidModel& model);
/// And in a case that yields. Collective.
void refuse_unbuilt_plasticity(const SolidCase& input, const SolidModel& model);

/// Whether a validated case of small strain is nonlinear all the same, since it has yielding or contact.
bool has_yield_or_contact(const Value& document);

/// The same, once the mesh is known to have periodic sides that are turned.
void refuse_with_cyclic_symmetry(const SolidCase& input);

}  // namespace lobatto
