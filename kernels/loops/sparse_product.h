// The product of two sparse matrices on a GPU. Each row's columns are collected in a hash table, and then sorted. Each
// value is summed by one thread, so the result does not depend on the order of the threads.
#pragma once

#include "kernels/block_rows.h"

namespace lobatto::kernels {

struct SparseProductLoop {
  static constexpr const char* header = "kernels/loops/sparse_product.h";
  static constexpr bool is_long = true;
};

/// A table for each row of the product. A slot holds a column plus 1, or 0.
struct ColumnTables {
  const Index* starts;
  int* slots;
};

/// A first guess: room for all that a row could have and one more, up to a limit.
struct SizeTables : SparseProductLoop {
  MatrixView left;
  MatrixView right;
  Index* sizes;

  LOBATTO_HD void operator()(Index row) const {
    constexpr Index limit = 96;
    Index size = 1;
    for (Index k = left.offsets[row]; k < left.offsets[row + 1] && size < limit; ++k)
      size += right.length(left.columns[k]);
    sizes[row] = smaller(size, limit);
  }
};

/// Enters the columns that one entry of the left matrix contributes, until the table is full.
struct CollectColumns : SparseProductLoop {
  MatrixView left;
  MatrixView right;
  ColumnTables tables;
  Index* lengths;

  /// Fills the slot if it is empty, and returns what it held.
  static LOBATTO_HD int claim(int* slot, int key) {
    const int seen = *slot;  // a slot never changes once it is filled, so most calls need no atomic operation
#ifdef LOBATTO_GPU
    return seen != 0 ? seen : atomicCAS(slot, 0, key);
#else
    if (seen == 0) *slot = key;
    return seen;
#endif
  }

  LOBATTO_HD void operator()(int row, Index entry) const {
    int* slots = tables.slots + tables.starts[row];
    const auto size = static_cast<unsigned>(tables.starts[row + 1] - tables.starts[row]);
    const int middle = left.columns[entry];
    for (Index k = right.offsets[middle]; k < right.offsets[middle + 1]; ++k) {
      const int key = right.columns[k] + 1;
      auto place = static_cast<unsigned>(1ULL * (static_cast<unsigned>(key) * 0x9E3779B1U) * size >> 32);
      int held = claim(slots + place, key);
      for (unsigned probes = 1; held != 0 && held != key; ++probes) {
        if (probes == size) return;
        place = place + 1 == size ? 0 : place + 1;
        held = claim(slots + place, key);
      }
      if (held == 0) count_up(lengths + row);
    }
  }
};

/// Counts the tables that have become full, and makes them larger.
struct GrowFullTables : SparseProductLoop {
  static constexpr int sums = 1;
  const Index* lengths;
  Index* sizes;

  LOBATTO_HD void operator()(Index row, double* full) const {
    if (lengths[row] < sizes[row]) return;
    sizes[row] *= 4;
    full[0] += 1;
  }
};

/// Moves the column in a slot to its place among its row's.
struct SortColumns : SparseProductLoop {
  ColumnTables tables;
  const Index* offsets;
  int* columns;

  LOBATTO_HD void operator()(int row, Index slot) const {
    const int key = tables.slots[slot];
    if (key == 0) return;
    int below = 0;
    for (Index k = tables.starts[row]; k < tables.starts[row + 1]; ++k)
      below += tables.slots[k] != 0 && tables.slots[k] < key ? 1 : 0;
    columns[offsets[row] + below] = key - 1;
  }
};

/// A thread for each row of each block of the product.
struct ProductValues : SparseProductLoop {
  MatrixView left;
  MatrixView right;
  BlockRows<double> product;

  LOBATTO_HD void operator()(Index task) const {
    const Index entry = task / product.height;
    const Index line = task % product.height;
    const int row = row_of(product.offsets, product.rows, entry);
    const int column = product.columns[entry];
    double sums[largest_block] = {};
    for (Index k = left.offsets[row]; k < left.offsets[row + 1]; ++k) {
      const Index found = right.find(left.columns[k], column);
      if (found < 0) continue;
      const double* factors = left.block(k) + line * left.width;
      const double* terms = right.block(found);
      for (int m = 0; m < left.width; ++m, terms += right.width) {
        LOBATTO_UNROLL
        for (int j = 0; j < largest_block; ++j)
          if (j < right.width) sums[j] += factors[m] * terms[j];
      }
    }
    LOBATTO_UNROLL
    for (int j = 0; j < largest_block; ++j)
      if (j < product.width) product.block(entry)[line * product.width + j] = sums[j];
  }
};

}  // namespace lobatto::kernels
