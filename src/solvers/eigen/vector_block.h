#pragma once

#include <span>

#include "operators/dofs.h"
#include "solvers/dense/small_matrix.h"

namespace lobatto {

/// Vectors on the same Dofs, seen as the columns of a matrix.
using VectorBlock = std::span<Array<double>>;

/// leftᵀ right, where `right` is a symmetric operator times the last columns of `left`. Collective.
SmallMatrix symmetric_products(const Dofs& dofs, VectorBlock left, VectorBlock right);

/// leftᵀ right. Collective.
SmallMatrix all_products(const Dofs& dofs, VectorBlock left, VectorBlock right);

/// outputs = inputs coefficients, for blocks that share no vector.
void combine_columns(const Dofs& dofs, VectorBlock inputs, const SmallMatrix& coefficients, VectorBlock outputs);

}  // namespace lobatto
