#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "model/earlier/stored_field.h"
#include "model/fields/solution.h"

namespace lobatto {

/// [block][cell][node of lagrange_element(shape, degree)]
template <class T>
using AtCellNodes = std::vector<std::vector<T>>;

struct TransferSettings {
  int degree = 1;
  bool revolves = false;  ///< the field is that of a section, and is revolved about the y axis
  /// Each cell then has nodes of its own, with the values on its side of a jump. That takes several times as long.
  bool may_jump = false;
};

/// A field of an earlier run on this run's cells. Its figures are over the needed nodes of all ranks.
struct TransferredField {
  Solution solution;
  double least = std::numeric_limits<double>::infinity(), most = -std::numeric_limits<double>::infinity();
  double gap = 0;           ///< the furthest that a node which took the nearest value lies outside the earlier cells
  std::int64_t strays = 0;  ///< the nodes that are too far outside
  Point stray{};            ///< one of those
};

/// Interpolates the field in each cell of `mesh`. The nodes that are not needed may lie anywhere, and get a value in
/// the range of the others. Collective.
TransferredField transfer(StoredField& field, const Mesh& mesh, const AtCellNodes<char>& is_needed,
                          const TransferSettings& settings);

}  // namespace lobatto
