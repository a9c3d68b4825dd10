// Instantiates the laws of kernels/laws/heat.h and affine_heat.h for each dimension. They are separate from the code
// that uses them, because they are slow to compile.
#pragma once

#include <string>

#include "model/forms/patch.h"

namespace lobatto {

enum class HeatLawKind {
  cell_balance,
  cell_storage,
  cell_factors,
  capacity_factor,
  latent_load,
  face_balance,
  face_factor,
  contact_balance
};

/// A sub-operator with the law of this kind on the patch, and its first three inputs bound.
SubOperator heat_law_part(HeatLawKind kind, const std::string& name, const Patch& patch, const Rule& rule,
                          double scale);

enum class TransitionLawKind { balance, factors };

/// The same for the laws of kernels/laws/conductivity_transitions.h. The residual's rule has `points` points along a
/// direction.
SubOperator transition_part(TransitionLawKind kind, const std::string& name, const Patch& patch, const Rule& rule,
                            int points, double scale);

/// kernels::Feedback, for the factors of the Jacobian of a cell's or a face's balance.
LawHandle feedback_law(const Patch& patch);

void set_flux_slopes_law(SubOperator& part);
/// For a part whose inputs are its field and the factors of a cell_balance on this patch.
void set_transport_law(SubOperator& part, const Patch& patch);
/// The same for those of cell_factors.
void set_conduction_law(SubOperator& part, const Patch& patch);
void set_mass_law(SubOperator& part);
LawHandle contact_law();

}  // namespace lobatto
