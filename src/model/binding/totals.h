#pragma once

#include <span>
#include <string_view>

#include "expression/expression.h"
#include "model/sampling/batch.h"

namespace lobatto {

/// A total, such as a power or a force, per unit of the measure that quadrature_with(shape, count) finds, so that
/// exactly the total goes in. `if_varying` is the remedy for one that depends on the place. Collective; so are its
/// errors.
Expression spread_total(const Expression& total, const Mesh& mesh, std::span<const Batch> batches, int count,
                        std::string_view if_varying);

}  // namespace lobatto
