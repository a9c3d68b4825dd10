// Sparse matrices of small dense blocks, as loop bodies see them.
#pragma once

#include "kernels/base.h"

namespace lobatto::kernels {

/// A block has at most so many rows and columns: the rigid motions of a body.
constexpr int largest_block = 6;

/// Compressed rows. An entry is a block of height by width values, row by row.
template <class Value>
struct BlockRows {
  int rows;
  int height;
  int width;
  const Index* offsets;  ///< one more than the rows
  const int* columns;
  Value* values;

  LOBATTO_HD int length(Index row) const { return static_cast<int>(offsets[row + 1] - offsets[row]); }
  LOBATTO_HD Value* block(Index entry) const { return values + entry * height * width; }

  /// The entry in that column of a row whose columns ascend, or -1.
  LOBATTO_HD Index find(Index row, int column) const {
    Index entry = offsets[row];
    int span = length(row);
    if (span == 0) return -1;
    for (; span > 1; span -= span / 2) entry += columns[entry + span / 2] <= column ? span / 2 : 0;
    return columns[entry] == column ? entry : -1;
  }
};

using MatrixView = BlockRows<const double>;

/// The row whose range of `offsets` holds `entry`.
LOBATTO_HD int row_of(const Index* offsets, int rows, Index entry) {
  int row = 0;
  for (int span = rows; span > 1; span -= span / 2) row += offsets[row + span / 2] <= entry ? span / 2 : 0;
  return row;
}

/// Adds 1, and returns what was there.
LOBATTO_HD Index count_up(Index* counter) {
#ifdef LOBATTO_GPU
  return static_cast<Index>(atomicAdd(reinterpret_cast<unsigned long long*>(counter), 1ULL));
#else
  return (*counter)++;
#endif
}

/// Gives a GPU a thread for each entry: body(row, entry).
template <class Body>
struct AtEntries {
  static constexpr const char* header = Body::header;
  static constexpr bool is_long = true;
  const Index* offsets;
  int rows;
  Body body;
  LOBATTO_HD void operator()(Index entry) const { body(row_of(offsets, rows, entry), entry); }
};

/// Makes a matrix in two passes: one counts each row's entries into `offsets`, and one writes them. rule(row, add)
/// calls add(column) for each entry, which returns the block to be filled, or null while counting.
template <class Rule>
struct BuildRows {
  static constexpr const char* header = Rule::header;
  static constexpr bool is_long = true;
  Rule rule;
  bool counts;
  int block_size;
  Index* offsets;
  int* columns;
  double* values;

  LOBATTO_HD void operator()(Index row) const {
    Index next = counts ? 0 : offsets[row];
    rule(static_cast<int>(row), [&](int column) LOBATTO_INLINE -> double* {
      const Index entry = next++;
      if (counts) return nullptr;
      columns[entry] = column;
      return values + entry * block_size;
    });
    if (counts) offsets[row] = next;
  }
};

/// For a rule's add(): a null block is skipped.
LOBATTO_HD void put(double* block, double value) {
  if (block) *block = value;
}

LOBATTO_HD void put(double* block, const double* values, int count) {
  for (int i = 0; block && i < count; ++i) block[i] = values[i];
}

}  // namespace lobatto::kernels
