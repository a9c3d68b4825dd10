#pragma once

#include <vector>

#include "backends/term.h"

namespace lobatto {

/// A basis as one matrix: out[column][row] = sum over k of entries[k][row] in[column][k].
struct DenseMatrix {
  int rows = 0;
  int length = 0;
  std::vector<double> entries;
};

/// Takes a field's nodal values to what a law reads at the rule's points; if not `to_points`, its transpose.
DenseMatrix basis_matrix(const Rule& rule, const Basis& basis, const FieldType& field, bool to_points);

}  // namespace lobatto
