#pragma once

#include <span>
#include <string_view>

#include "expression/expression.h"
#include "model/sampling/batch.h"

namespace lobatto {

/// Turns a total, such as a power or a force, into a density on the entities. It divides by the measure that
/// quadrature_with(shape, count) finds, so the discrete load sums exactly to the total. `if_varying` is the remedy in
/// the Error for a total that depends on position. Collective, and throws on every rank.
Expression spread_total(const Expression& total, const Mesh& mesh, std::span<const Batch> batches, int count,
                        std::string_view if_varying);

}  // namespace lobatto
