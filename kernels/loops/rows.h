// Loops that rearrange a sparse matrix of blocks.
#pragma once

#include "kernels/block_rows.h"

namespace lobatto::kernels {

struct RowsLoop {
  static constexpr const char* header = "kernels/loops/rows.h";
  static constexpr bool is_long = true;
};

/// A prefix sum adds runs of this many numbers, then sums up the runs' totals in the same way.
constexpr int scan_run = 32;

struct TotalOfRun : RowsLoop {
  const Index* numbers;
  Index count;
  Index* totals;
  LOBATTO_HD void operator()(Index run) const {
    Index total = 0;
    for (Index i = run * scan_run; i < smaller(count, (run + 1) * scan_run); ++i) total += numbers[i];
    totals[run] = total;
  }
};

struct ScanRun : RowsLoop {
  Index* numbers;
  Index count;
  const Index* starts;  ///< null if there is one run
  LOBATTO_HD void operator()(Index run) const {
    Index before = starts ? starts[run] : 0;
    for (Index i = run * scan_run; i < smaller(count, (run + 1) * scan_run); ++i) {
      const Index number = numbers[i];
      numbers[i] = before;
      before += number;
    }
  }
};

/// Counts each column's entries. With `starts`, it also lists them there, in the order in which the threads come.
struct ListByColumn : RowsLoop {
  const int* columns;
  Index* counts;
  const Index* starts;
  Index* lists;
  LOBATTO_HD void operator()(Index entry) const {
    const Index place = count_up(counts + columns[entry]);
    if (starts) lists[starts[columns[entry]] + place] = entry;
  }
};

/// Puts an entry into the transpose. Its place is its rank in its column's list, whatever order that list has.
struct PlaceTransposed : RowsLoop {
  MatrixView matrix;
  const Index* starts;
  const Index* lists;
  int* columns;
  double* values;

  LOBATTO_HD void operator()(int row, Index entry) const {
    const int column = matrix.columns[entry];
    Index place = starts[column];
    for (Index k = starts[column]; k < starts[column + 1]; ++k) place += lists[k] < entry ? 1 : 0;
    move(row, entry, place);
  }

  LOBATTO_HD void move(int row, Index entry, Index place) const {
    columns[place] = row;
    const double* from = matrix.block(entry);
    double* to = values + place * matrix.height * matrix.width;
    for (int i = 0; i < matrix.height; ++i)
      for (int j = 0; j < matrix.width; ++j) to[j * matrix.height + i] = from[i * matrix.width + j];
  }
};

/// The rule for the sum of two matrices, either of which may have fewer rows.
struct SumOfRows : RowsLoop {
  MatrixView left;
  MatrixView right;

  template <class Add>
  LOBATTO_HD void operator()(int row, const Add& add) const {
    constexpr int none = 0x7fffffff;
    Index i = row < left.rows ? left.offsets[row] : 0, j = row < right.rows ? right.offsets[row] : 0;
    const Index left_end = row < left.rows ? left.offsets[row + 1] : 0;
    const Index right_end = row < right.rows ? right.offsets[row + 1] : 0;
    while (i < left_end || j < right_end) {
      const int a = i < left_end ? left.columns[i] : none, b = j < right_end ? right.columns[j] : none;
      if (double* block = add(smaller(a, b)))
        for (int k = 0; k < left.height * left.width; ++k)
          block[k] = (a <= b ? left.block(i)[k] : 0) + (b <= a ? right.block(j)[k] : 0);
      i += a <= b ? 1 : 0;
      j += b <= a ? 1 : 0;
    }
  }
};

/// The rule for some rows of a matrix, or all, in the columns [first, end).
struct PartOfRows : RowsLoop {
  MatrixView matrix;
  const int* rows;  ///< null for all
  int first;
  int end;

  template <class Add>
  LOBATTO_HD void operator()(int i, const Add& add) const {
    const int row = rows ? rows[i] : i;
    for (Index k = matrix.offsets[row]; k < matrix.offsets[row + 1]; ++k)
      if (matrix.columns[k] >= first && matrix.columns[k] < end)
        put(add(matrix.columns[k]), matrix.block(k), matrix.height * matrix.width);
  }
};

/// The rule for a pattern with each row's own column.
struct DiagonalPattern : RowsLoop {
  template <class Add>
  LOBATTO_HD void operator()(int row, const Add& add) const {
    add(row);
  }
};

/// Multiplies n numbers that lie `stride` apart by an n by n matrix whose rows and columns have these strides.
LOBATTO_HD void multiply_in_place(const double* matrix, int row_stride, int column_stride, int n, double* numbers,
                                  int stride) {
  double given[largest_block];
  LOBATTO_UNROLL
  for (int j = 0; j < largest_block; ++j) given[j] = j < n ? numbers[Index{j} * stride] : 0;
  for (int i = 0; i < n; ++i) {
    double sum = 0;
    LOBATTO_UNROLL
    for (int j = 0; j < largest_block; ++j)
      if (j < n) sum += matrix[i * row_stride + j * column_stride] * given[j];
    numbers[Index{i} * stride] = sum;
  }
}

/// Multiplies a matrix from either side by block diagonal ones. A null one is the identity.
struct ScaleBlocks : RowsLoop {
  BlockRows<double> matrix;
  const double* left;   ///< [row][height][height]
  const double* right;  ///< [column][width][width]

  LOBATTO_HD void operator()(int row, Index entry) const {
    const int h = matrix.height, w = matrix.width;
    double* block = matrix.block(entry);
    for (int j = 0; left && j < w; ++j) multiply_in_place(left + Index{row} * h * h, h, 1, h, block + j, w);
    for (int i = 0; right && i < h; ++i)
      multiply_in_place(right + Index{matrix.columns[entry]} * w * w, 1, w, w, block + Index{i} * w, 1);
  }
};

/// to[i] = from[indices[i]], for items of `width` numbers.
struct GatherItems : RowsLoop {
  double* to;
  const double* from;
  const int* indices;
  int width;
  LOBATTO_HD void operator()(Index i) const { to[i] = from[Index{indices[i / width]} * width + i % width]; }
};

}  // namespace lobatto::kernels
