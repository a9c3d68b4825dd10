#pragma once

#include <span>
#include <vector>

#include "operators/dofs.h"
#include "solvers/dense/small_matrix.h"

namespace lobatto {

/// Vectors on the same Dofs, seen as the columns of a matrix.
using VectorBlock = std::span<Array<double>>;

/// With undefined contents. Collective.
std::vector<Array<double>> new_vectors(const Dofs& dofs, int count);

/// Noise number `index`, in which every entry has about the same energy in an operator with this diagonal. Collective.
void fill_with_balanced_noise(Dofs& dofs, const Array<double>& diagonal, int index, Array<double>& vector);

/// leftᵀ right, where `right` is a symmetric operator times the last columns of `left`. Collective.
SmallMatrix symmetric_products(const Dofs& dofs, VectorBlock left, VectorBlock right);

/// leftᵀ right. Collective.
SmallMatrix all_products(const Dofs& dofs, VectorBlock left, VectorBlock right);

/// outputs = inputs coefficients, for blocks that share no vector.
void combine_columns(const Dofs& dofs, VectorBlock inputs, const SmallMatrix& coefficients, VectorBlock outputs);

}  // namespace lobatto
