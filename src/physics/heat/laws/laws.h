// The laws of kernels/laws/heat.h by their dimension. They are apart from their users, since they are slow to compile.
#pragma once

#include <string>

#include "model/forms/patch.h"

namespace lobatto {

enum class HeatLawKind {
  cell_balance,
  cell_storage,
  cell_factors,
  capacity_factor,
  face_balance,
  face_factor,
  contact_balance
};

/// That law on the patch, with its first three inputs bound.
SubOperator heat_law_part(HeatLawKind kind, const std::string& name, const Patch& patch, const Rule& rule,
                          double scale);

enum class TransitionLawKind { balance, factors };

/// Likewise for kernels/laws/conductivity_transitions.h. The residual's rule has `points` along a direction.
SubOperator transition_part(TransitionLawKind kind, const std::string& name, const Patch& patch, const Rule& rule,
                            int points, double scale);

/// kernels::Feedback, for the factors of the Jacobian of a cell's or a face's balance.
LawHandle feedback_law(const CellSet& cells);

void set_flux_slopes_law(SubOperator& part);
void set_transport_law(SubOperator& part);
void set_mass_law(SubOperator& part);
LawHandle contact_law();

}  // namespace lobatto
