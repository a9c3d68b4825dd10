// Instantiates the laws of kernels/laws/carried_heat.h for each dimension.
#pragma once

#include <string>

#include "model/forms/patch.h"

namespace lobatto {

enum class CarriedLawKind { balance, storage, factors, latent_outflow };

/// A sub-operator with the law of this kind on the patch, and its first three inputs bound. `degree` is that of the
/// temperature.
SubOperator carried_law_part(CarriedLawKind kind, const std::string& name, const Patch& patch, const Rule& rule,
                             int degree, double scale);

/// kernels::StoredCoupling. The part's diagonal is that of the streamline diffusion alone: the rest sums to about 0
/// inside the body, and would make the diagonal negative where the flow enters.
void set_coupling_law(SubOperator& part);

LawHandle upwind_conduction_law(int dimension);

}  // namespace lobatto
