#pragma once

#include <cstdint>
#include <vector>

#include "model/earlier/stored_field.h"

namespace lobatto {

/// [block][cell][node of lagrange_element(shape, degree)]
template <class T>
using AtCellNodes = std::vector<std::vector<T>>;

/// A field of an earlier run on this run's cells. Its figures are over the needed nodes of all ranks.
struct TransferredField {
  AtCellNodes<double> values;
  double least = 0, most = 0;
  double gap = 0;           ///< the furthest that a node which took the nearest value lies outside the earlier cells
  std::int64_t strays = 0;  ///< the nodes that are too far outside
  Point stray{};            ///< one of those
};

/// Interpolates the field in each cell of `mesh`. A cell takes the values on its own side of a jump. The nodes that are
/// not needed may lie anywhere, and get a value in the range of the others. With `revolves`, the field is revolved
/// about the y axis. Collective.
TransferredField transfer(StoredField& field, const Mesh& mesh, int degree, const AtCellNodes<char>& is_needed,
                          bool revolves);

}  // namespace lobatto
