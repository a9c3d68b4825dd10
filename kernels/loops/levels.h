// What algebraic multigrid does to a level's own matrix: checks, and the smoother's diagonal.
#pragma once

#include "kernels/block_rows.h"

namespace lobatto::kernels {

struct LevelLoop {
  static constexpr const char* header = "kernels/loops/levels.h";
  static constexpr bool is_long = true;
};

/// The rule that drops the entries that are zero but for rounding, as 6 of a row's 27 are on cubes. They are added to
/// the diagonal, to keep the row sums.
struct WithoutZeros : LevelLoop {
  MatrixView matrix;
  const double* diagonal;

  LOBATTO_HD bool is_zero(int row, Index entry) const {
    const int column = matrix.columns[entry];
    return column != row && fabs(matrix.values[entry]) <= 1e-12 * smaller(diagonal[row], diagonal[column]);
  }

  template <class Add>
  LOBATTO_HD void operator()(int row, const Add& add) const {
    double dropped = 0;
    double* place = nullptr;
    for (Index k = matrix.offsets[row]; k < matrix.offsets[row + 1]; ++k) {
      if (is_zero(row, k)) {
        dropped += matrix.values[k];
        continue;
      }
      double* value = add(matrix.columns[k]);
      put(value, matrix.values[k]);
      if (matrix.columns[k] == row) place = value;
    }
    if (place) *place += dropped;
  }
};

/// Counts the scalar rows with entries off the diagonal; those with negative ones; those whose positive ones are large,
/// as in stretched cells; and those with a diagonal that is not positive, or an entry that is not finite.
struct SurveyRows : LevelLoop {
  static constexpr int sums = 4;
  MatrixView matrix;

  LOBATTO_HD void operator()(Index i, double* counts) const {
    constexpr double large = 0.4;  // of the diagonal; a brick that is twice as long as wide has a third
    const Index row = i / matrix.height, line = i % matrix.height;
    double diagonal = 0, positive = 0, negative = 0;
    for (Index k = matrix.offsets[row]; k < matrix.offsets[row + 1]; ++k)
      for (int j = 0; j < matrix.width; ++j) {
        const double value = matrix.block(k)[line * matrix.width + j];
        const bool is_diagonal = matrix.columns[k] == row && j == line;
        diagonal += is_diagonal ? value : 0;
        positive += is_diagonal || value < 0 ? 0 : value;
        negative += is_diagonal || value > 0 ? 0 : value;
      }
    counts[0] += positive > 0 || negative < 0 ? 1 : 0;
    counts[1] += negative < 0 ? 1 : 0;
    counts[2] += positive > large * diagonal ? 1 : 0;
    counts[3] += diagonal > 0 && diagonal + positive - negative < 1e308 ? 0 : 1;
  }
};

/// The rule for the diagonal blocks alone.
struct DiagonalBlocks : LevelLoop {
  MatrixView matrix;

  template <class Add>
  LOBATTO_HD void operator()(int row, const Add& add) const {
    double* block = add(row);
    const Index entry = matrix.find(row, row);
    for (int k = 0; block && k < matrix.height * matrix.width; ++k) block[k] = entry < 0 ? 0 : matrix.block(entry)[k];
  }
};

/// The rule for a diagonal of the scalar rows' sums of magnitudes. A row with one entry is multiplied by `alone`.
struct MagnitudeSums : LevelLoop {
  MatrixView matrix;
  double alone;

  template <class Add>
  LOBATTO_HD void operator()(int row, const Add& add) const {
    double* sum = add(row);
    if (!sum) return;
    double total = 0;
    for (Index k = matrix.offsets[row]; k < matrix.offsets[row + 1]; ++k) total += fabs(matrix.values[k]);
    *sum = matrix.length(row) == 1 ? alone * total : total;
  }
};

/// Inverts symmetric blocks in place, and counts those that are not positive definite.
struct InvertDiagonalBlocks : LevelLoop {
  static constexpr int sums = 1;
  double* blocks;
  int n;

  LOBATTO_HD void operator()(Index node, double* failures) const {
    double* a = blocks + node * n * n;
    for (int k = 0; k < n; ++k) {
      failures[0] += a[k * n + k] > 0 ? 0 : 1;
      const double inverse = 1 / a[k * n + k];
      a[k * n + k] = 1;
      for (int j = 0; j < n; ++j) a[k * n + j] *= inverse;
      for (int i = 0; i < n; ++i) {
        if (i == k) continue;
        const double factor = a[i * n + k];
        a[i * n + k] = 0;
        for (int j = 0; j < n; ++j) a[i * n + j] -= factor * a[k * n + j];
      }
    }
  }
};

/// Multiplies a vector by the roots of a block diagonal matrix's diagonal, so that stiff and soft parts weigh alike.
struct WeighByRoot : LevelLoop {
  MatrixView blocks;
  double* vector;
  LOBATTO_HD void operator()(Index i) const {
    vector[i] *= sqrt(blocks.block(i / blocks.height)[i % blocks.height * (blocks.height + 1)]);
  }
};

/// The rule for the same matrix, with the diagonal times `factor`, and a 1 there if it is 0 or absent.
struct WithFullDiagonal : LevelLoop {
  MatrixView matrix;
  double factor;

  template <class Add>
  LOBATTO_HD void operator()(int row, const Add& add) const {
    const int n = matrix.height;
    if (matrix.length(row) == 0) {
      double* block = add(row);
      for (int k = 0; block && k < n * n; ++k) block[k] = k % (n + 1) == 0 ? 1 : 0;
    }
    for (Index k = matrix.offsets[row]; k < matrix.offsets[row + 1]; ++k) {
      double* block = add(matrix.columns[k]);
      put(block, matrix.block(k), n * n);
      for (int i = 0; block && matrix.columns[k] == row && i < n * n; i += n + 1)
        block[i] = block[i] == 0 ? 1 : factor * block[i];
    }
  }
};

}  // namespace lobatto::kernels
