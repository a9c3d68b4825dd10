#pragma once

#include <algorithm>
#include <vector>

#include "base/large_vector.h"
#include "mesh/mesh.h"

// Reorders the cells within one rank.
namespace lobatto {

/// [block][a number for each of some cells]
using CellTable = std::vector<std::vector<int>>;

/// The `wanted` rows of a table that has `count` rows, in that order.
template <class T>
std::vector<T> rows_of(const std::vector<T>& table, int count, const std::vector<int>& wanted) {
  const std::size_t width = table.size() / std::max(count, 1);
  std::vector<T> result = unfilled_vector<T>(width * wanted.size());
  for_each_index(std::ssize(wanted), 4096, [&](std::int64_t row) {
    std::copy_n(table.data() + width * wanted[row], width, result.data() + width * row);
  });
  return result;
}

/// Keeps these of this rank's cells, in this order, with their groups and periodic entities. Vertices are renumbered
/// in the order that the cells meet them, and CellBlock::partition_boundary_count becomes 0.
void keep_cells(Mesh& mesh, const CellTable& cells);

/// [local vertex]. Collective.
std::vector<bool> shared_or_periodic_vertices(const Mesh& mesh);

/// Puts first the cells with a shared or periodic vertex, sets CellBlock::partition_boundary_count, and otherwise keeps
/// the order. Returns the index that each cell had. Collective.
CellTable put_partition_boundary_first(Mesh& mesh);

}  // namespace lobatto
