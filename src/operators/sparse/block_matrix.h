#pragma once

#include <span>
#include <vector>

#include "backends/array.h"
#include "base/threads.h"
#include "kernels/block_rows.h"

namespace lobatto {

/// Rows and columns are counted in blocks. With blocks of size 0, a matrix is only a pattern.
struct MatrixShape {
  int rows = 0;
  int columns = 0;
  int height = 1;
  int width = 1;

  int block_size() const { return height * width; }
};

/// The arrays of a BlockMatrix, on the host.
struct HostRows {
  std::vector<Index> offsets{0};
  std::vector<int> columns;
  std::vector<double> values;
};

/// A sparse matrix of dense blocks, in a device's memory. Columns ascend within a row, unless its maker says otherwise.
/// Whatever makes one gives the same bits every time. Nothing here communicates.
struct BlockMatrix {
  MatrixShape shape;
  Array<Index> offsets;
  Array<int> columns;
  Array<double> values;

  /// From the rows' `lengths`, which have one spare number at the end. Columns and values are undefined.
  BlockMatrix(MatrixShape sizes, Array<Index> lengths);
  BlockMatrix(Device& device, MatrixShape sizes, const HostRows& rows);

  Device& device() const { return offsets.device(); }
  Index entries() const { return columns.size(); }
  kernels::MatrixView view() const {
    return {shape.rows, shape.height, shape.width, offsets.data(), columns.data(), values.data()};
  }
  kernels::BlockRows<double> writable() {
    return {shape.rows, shape.height, shape.width, offsets.data(), columns.data(), values.data()};
  }
  HostRows download() const { return {offsets.download(), columns.download(), values.download()}; }

  /// Keeps the pattern, and takes zeros in blocks of this size.
  void reset_blocks(int height, int width);
};

/// Replaces each number by the sum of those before it, and returns the last result.
Index sum_up(Array<Index>& numbers);

/// Device::for_each, but on the host's threads too. The calls must not write to the same place.
template <class Body>
void for_each_row(Device& device, Index rows, const Body& body) {
  if (!device.is_host()) return device.for_each(rows, body);
  for_each_index(rows, 2048, body);
}

/// body(row, entry), likewise.
template <class Body>
void for_each_entry(const BlockMatrix& matrix, const Body& body) {
  const Index* offsets = matrix.offsets.data();
  if (!matrix.device().is_host())
    return matrix.device().for_each(matrix.entries(), kernels::AtEntries<Body>{offsets, matrix.shape.rows, body});
  for_each_index(matrix.shape.rows, 1024, [offsets, body](Index row) {
    for (Index entry = offsets[row]; entry < offsets[row + 1]; ++entry) body(static_cast<int>(row), entry);
  });
}

/// The matrix of a rule; see kernels::BuildRows.
template <class Rule>
BlockMatrix build_rows(Device& device, MatrixShape shape, const Rule& rule) {
  using Pass = kernels::BuildRows<Rule>;
  Array<Index> lengths(device, Index{shape.rows} + 1);
  for_each_row(device, shape.rows, Pass{rule, true, 0, lengths.data(), nullptr, nullptr});
  BlockMatrix matrix(shape, std::move(lengths));
  for_each_row(
      device, shape.rows,
      Pass{rule, false, shape.block_size(), matrix.offsets.data(), matrix.columns.data(), matrix.values.data()});
  return matrix;
}

BlockMatrix copy_of(const BlockMatrix& matrix);

/// The given matrix may have its columns in any order, and one more than once.
BlockMatrix transposed(const BlockMatrix& matrix);

/// Of this shape. It takes only the first `left_rows` of `left`.
BlockMatrix sum_of(const BlockMatrix& left, int left_rows, const BlockMatrix& right, MatrixShape shape);

BlockMatrix rows_of(const BlockMatrix& matrix, std::span<const int> rows);

/// Without the entries outside the columns [first, end).
BlockMatrix columns_of(const BlockMatrix& matrix, int first, int end);

/// Multiplies by block diagonal matrices, given as [row or column][block]. A null one is left out.
void scale_blocks(const double* left, BlockMatrix& matrix, const double* right);

}  // namespace lobatto
