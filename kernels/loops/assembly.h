// Full assembly takes one column of every cell's matrix at a time, by applying the term to a unit vector on each cell.
#pragma once

#include "kernels/loops/rows.h"
#include "kernels/oriented.h"

namespace lobatto::kernels {

struct AssemblyLoop {
  static constexpr const char* header = "kernels/loops/assembly.h";
  static constexpr bool is_long = true;
};

/// Calls visit(node, sign) for each node that an entry of a restriction stands for.
template <class Visit>
LOBATTO_HD void visit_nodes(int entry, bool is_oriented, double sign, const Visit& visit) {
  is_oriented ? share_out<Lookup::oriented>(entry, sign, visit) : share_out<Lookup::gaps>(entry, sign, visit);
}

/// The rule for a restriction as a matrix from cells to nodes, with columns in any order. A value is the node's place
/// in its cell, counted from 1, times its sign.
struct NodesOfCell : AssemblyLoop {
  const int* table;
  int cell_nodes;
  bool is_oriented;

  template <class Add>
  LOBATTO_HD void operator()(int cell, const Add& add) const {
    for (int place = 0; place < cell_nodes; ++place)
      visit_nodes(table[Index{cell} * cell_nodes + place], is_oriented, place + 1,
                  [&](int node, double value) LOBATTO_INLINE { put(add(node), value); });
  }
};

struct NumberInOrder : AssemblyLoop {
  int* numbers;
  LOBATTO_HD void operator()(Index i) const { numbers[i] = static_cast<int>(i); }
};

/// Sets one entry of every cell's vector.
struct SetInEveryCell : AssemblyLoop {
  double* entry;  ///< the first cell's
  int cell_size;
  double value;
  LOBATTO_HD void operator()(Index cell) const { entry[cell * cell_size] = value; }
};

/// Adds one trial node's columns of the cells' matrices to the sparse one, where its pattern has room. A thread has a
/// test node's rows to itself, so the order of the additions is fixed.
struct AddColumns : AssemblyLoop {
  MatrixView cells_of_nodes;  ///< the transpose of the test field's NodesOfCell
  const double* columns;      ///< [trial component][cell][test node][test component]
  Index column_size;
  int test_nodes;  ///< of a cell

  const int* trial_node;  ///< in the first cell
  int trial_nodes;        ///< of a cell
  bool trial_is_oriented;
  BlockRows<double> matrix;

  LOBATTO_HD void operator()(Index row) const {
    for (Index k = cells_of_nodes.offsets[row]; k < cells_of_nodes.offsets[row + 1]; ++k) {
      const Index cell = cells_of_nodes.columns[k];
      const auto place = static_cast<int>(cells_of_nodes.values[k]);
      const double* from = columns + (cell * test_nodes + larger(place, -place) - 1) * matrix.height;
      visit_nodes(trial_node[cell * trial_nodes], trial_is_oriented, place > 0 ? 1 : -1,
                  [&](int column, double sign) LOBATTO_INLINE {
                    const Index entry = matrix.find(row, column);
                    if (entry < 0) return;
                    double* block = matrix.block(entry);
                    for (int i = 0; i < matrix.height; ++i)
                      for (int j = 0; j < matrix.width; ++j)
                        block[i * matrix.width + j] += sign * from[j * column_size + i];
                  });
    }
  }
};

struct FlagAt : AssemblyLoop {
  unsigned char* flags;
  const int* indices;
  LOBATTO_HD void operator()(Index i) const { flags[indices[i]] = 1; }
};

/// The rule for the pattern of the diagonal, at the nodes with a fixed component.
struct FixedDiagonal : AssemblyLoop {
  const unsigned char* is_fixed;
  int components;

  template <class Add>
  LOBATTO_HD void operator()(int node, const Add& add) const {
    bool has_one = false;
    for (int c = 0; c < components; ++c) has_one = has_one || is_fixed[Index{node} * components + c];
    if (has_one) add(node);
  }
};

/// Turns A into P A P + s (I - P), where s is the mean of a node's diagonal entries.
struct ProjectBlocks : AssemblyLoop {
  BlockRows<double> matrix;
  const int* projector_of;  ///< each node's, or -1 for the identity
  const double* projectors;

  LOBATTO_HD void operator()(int row, Index entry) const {
    const int n = matrix.height, column = matrix.columns[entry];
    const double* left = projector_of[row] < 0 ? nullptr : projectors + Index{projector_of[row]} * n * n;
    const double* right = projector_of[column] < 0 ? nullptr : projectors + Index{projector_of[column]} * n * n;
    double* block = matrix.block(entry);
    double mean = 0;
    for (int k = 0; k < n; ++k) mean += block[k * n + k] / n;
    for (int k = 0; left && k < n; ++k) multiply_in_place(left, n, 1, n, block + k, n);
    for (int k = 0; right && k < n; ++k) multiply_in_place(right, n, 1, n, block + Index{k} * n, 1);
    for (int k = 0; left && row == column && k < n * n; ++k) block[k] += mean * ((k / n == k % n ? 1 : 0) - left[k]);
  }
};

/// Scales the matrix, and clears its fixed rows and columns. Those of the first `unit_rows` nodes get a 1.
struct ConstrainBlocks : AssemblyLoop {
  BlockRows<double> matrix;
  double factor;
  const unsigned char* fixed_rows;
  const unsigned char* fixed_columns;
  int unit_rows;

  LOBATTO_HD void operator()(int row, Index entry) const {
    const int column = matrix.columns[entry];
    double* value = matrix.block(entry);
    for (int i = 0; i < matrix.height; ++i)
      for (int j = 0; j < matrix.width; ++j, ++value) {
        const bool is_fixed =
            fixed_rows[Index{row} * matrix.height + i] || fixed_columns[Index{column} * matrix.width + j];
        const double unit = row == column && i == j && row < unit_rows ? 1 : 0;
        *value = is_fixed ? unit : factor * *value;
      }
  }
};

/// From [node][row][column] to [node][component].
struct DiagonalOfBlocks : AssemblyLoop {
  double* entries;
  const double* blocks;
  int components;
  LOBATTO_HD void operator()(Index i) const { entries[i] = blocks[i * components + i % components]; }
};

}  // namespace lobatto::kernels
