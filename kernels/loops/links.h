// Products with the sparse matrix that links some nodes to others. A row is cut into runs of terms, since that of a
// rigid face's master is as long as the face has nodes. One pass sums each run, and a second adds the runs to their
// row.
#pragma once

#include "kernels/block_rows.h"

namespace lobatto::kernels {

struct LinkLoop {
  static constexpr const char* header = "kernels/loops/links.h";
  static constexpr bool is_long = true;
};

struct LinkRuns {
  int components;
  const int* first_terms;  ///< of each run, and one more
  const int* nodes;        ///< of each run's row
  const int* sources;      ///< of each term: a local node, or -1 - its place among those received
  const double* weights;
  const int* block_of;   ///< each term's, or -1 for the identity
  const double* blocks;  ///< 3 by 3

  LOBATTO_HD double entry(int term, int row, int column) const {
    if (block_of[term] >= 0) return weights[term] * blocks[Index{block_of[term]} * 9 + 3 * row + column];
    return row == column ? weights[term] : 0;
  }

  template <class Real>
  LOBATTO_HD const Real* source_of(int term, const Real* local, const Real* received, int width) const {
    return sources[term] >= 0 ? local + Index{sources[term]} * width : received + Index{-1 - sources[term]} * width;
  }
};

/// Copies some nodes' numbers into a message.
template <class Real>
struct PackNodes : LinkLoop {
  Real* message;
  const Real* vector;
  const int* nodes;
  int width;
  LOBATTO_HD void operator()(Index i) const { message[i] = vector[Index{nodes[i / width]} * width + i % width]; }
};

/// One component of one run's share of factor W vector.
template <class Real>
struct SumLinkRun : LinkLoop {
  LinkRuns runs;
  double factor;
  const Real* vector;
  const Real* received;
  double* sums;

  LOBATTO_HD void operator()(Index i) const {
    const int n = runs.components, row = static_cast<int>(i % n);
    double sum = 0;
    for (int term = runs.first_terms[i / n]; term < runs.first_terms[i / n + 1]; ++term) {
      const Real* source = runs.source_of(term, vector, received, n);
      if (runs.block_of[term] < 0) {
        sum += runs.weights[term] * source[row];
      } else {
        for (int column = 0; column < n; ++column) sum += runs.entry(term, row, column) * source[column];
      }
    }
    sums[i] = factor * sum;
  }
};

/// One number of one run's share of the diagonal of (I + factor W) D (I + factor W)ᵀ - D.
struct SumLinkedDiagonal : LinkLoop {
  LinkRuns runs;
  double factor;
  bool has_blocks;
  const double* diagonal;
  const double* received;
  double* sums;

  LOBATTO_HD void operator()(Index i) const {
    const int n = runs.components, width = has_blocks ? n * n : n, place = static_cast<int>(i % width);
    const int row = has_blocks ? place / n : place, column = place % n;
    const Index run = i / width;
    double sum = 0;
    for (int term = runs.first_terms[run]; term < runs.first_terms[run + 1]; ++term) {
      const double* source = runs.source_of(term, diagonal, received, width);
      const double own = runs.sources[term] == runs.nodes[run] ? 1 : 0;
      for (int k = 0; k < width; ++k) {
        const int a = has_blocks ? k / n : k, b = k % n;
        sum += (factor * runs.entry(term, row, a) + (row == a ? own : 0)) * source[k] *
               (factor * runs.entry(term, column, b) + (column == b ? own : 0));
      }
      sum -= own * source[place];
    }
    sums[i] = sum;
  }
};

template <class Real>
struct AddLinkRuns : LinkLoop {
  Real* vector;
  const int* nodes;
  const int* first_runs;  ///< of each row, and one more
  const double* sums;
  int width;

  LOBATTO_HD void operator()(Index i) const {
    Real& entry = vector[Index{nodes[i / width]} * width + i % width];
    double sum = entry;
    for (Index run = first_runs[i / width]; run < first_runs[i / width + 1]; ++run)
      sum += sums[run * width + i % width];
    entry = static_cast<Real>(sum);
  }
};

/// Overwrites the diagonal of a rank's share of a matrix: the owners take all of it.
struct SetDiagonalBlocks : LinkLoop {
  BlockRows<double> matrix;
  const double* blocks;
  int owned_rows;

  LOBATTO_HD void operator()(Index row) const {
    const int size = matrix.height * matrix.width;
    double* block = matrix.block(matrix.find(row, static_cast<int>(row)));
    for (int k = 0; k < size; ++k) block[k] = row < owned_rows ? blocks[row * size + k] : 0;
  }
};

}  // namespace lobatto::kernels
