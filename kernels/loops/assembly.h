// Full assembly takes one column of every cell's matrix at a time, by applying the term to a unit vector on each cell.
#pragma once

#include "kernels/oriented.h"

namespace lobatto::kernels {

/// Sets one entry of every cell's vector.
struct SetInEveryCell {
  static constexpr const char* header = "kernels/loops/assembly.h";
  double* entry;  ///< the first cell's
  int cell_size;
  double value;
  LOBATTO_HD void operator()(Index cell) const { entry[cell * cell_size] = value; }
};

/// Adds a column of the cells' matrices to the sparse one, where its pattern has room. A thread has a test node's rows
/// to itself, so the order of the additions is fixed.
struct AddColumn {
  static constexpr const char* header = "kernels/loops/assembly.h";

  // The test nodes that the term touches, each with its indices in `column`.
  const int* nodes;
  const int* offsets;
  const int* indices;
  const signed char* signs;  ///< null unless the test restriction is oriented
  const double* column;      ///< [cell][test node][component]
  int test_nodes;            ///< of a cell
  int test_components;

  const int* trial_node;  ///< the column's, in the first cell
  int trial_nodes;        ///< of a cell
  int trial_component;
  int trial_components;
  bool trial_is_oriented;

  // The pattern is between nodes; the values are [test node][test component][trial node][trial component].
  const Index* row_offsets;
  const int* row_columns;
  double* values;

  LOBATTO_HD void operator()(Index i) const {
    const Index first = row_offsets[nodes[i]];
    const Index length = row_offsets[nodes[i] + 1] - first;
    for (int k = offsets[i]; k < offsets[i + 1]; ++k) {
      const auto add = [&](int wanted, double sign) LOBATTO_INLINE {
        Index found = 0;
        for (Index span = length; span > 1; span -= span / 2)
          found += row_columns[first + found + span / 2] <= wanted ? span / 2 : 0;
        if (row_columns[first + found] != wanted) return;
        for (int c = 0; c < test_components; ++c)
          values[(first * test_components + c * length + found) * trial_components + trial_component] +=
              sign * column[Index{indices[k]} * test_components + c];
      };
      const int entry = trial_node[Index{indices[k] / test_nodes} * trial_nodes];
      const double sign = signs ? signs[k] : 1;
      trial_is_oriented ? share_out<Lookup::oriented>(entry, sign, add) : share_out<Lookup::gaps>(entry, sign, add);
    }
  }
};

/// From [node][row][column] to [node][component].
struct DiagonalOfBlocks {
  static constexpr const char* header = "kernels/loops/assembly.h";
  double* entries;
  const double* blocks;
  int components;
  LOBATTO_HD void operator()(Index i) const { entries[i] = blocks[i * components + i % components]; }
};

}  // namespace lobatto::kernels
