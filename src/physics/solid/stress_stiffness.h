// What follows from a solid's stress field, which is sampled on the host so that any material serves.
#pragma once

#include "model/fields/solution.h"
#include "operators/form.h"
#include "physics/solid/model.h"

namespace lobatto {

/// The geometric stiffness: `scale` times the integral of grad v_i . stress grad u_i over some cells. The field and the
/// solution must outlive the result.
SubOperator stress_stiffness_part(const Field& stress, const Solution& state, std::shared_ptr<const CellSet> cells,
                                  const Dofs& dofs, const Rule& rule, double scale);

/// The size of the strain, or of the stress over the modulus, where the body is strained most. It is a mean that is
/// weighted by its own square, so a singular point hardly counts, and neither does an idle part. Collective.
double typical_strain(const SolidModel& model, const Field& stress, const Field& strain, const Solution& state);

}  // namespace lobatto
