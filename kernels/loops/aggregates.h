// Smoothed aggregation for solids (Vaněk, Mandel and Brezina, Computing 56, 1996).
#pragma once

#include "kernels/loops/coarse_points.h"
#include "kernels/loops/rows.h"

namespace lobatto::kernels {

struct AggregatesLoop {
  static constexpr const char* header = "kernels/loops/aggregates.h";
  static constexpr bool is_long = true;
};

/// How the rigid motions move a level's nodes. Each node has its position, a random tag, and a matrix from the
/// translations and the rotations about itself to its unknowns. Rotations about one centre would lose digits.
struct NodeMotions {
  static constexpr int tag = 3, first_value = 4;
  double* data;
  int unknowns;
  int dimension;

  constexpr int modes() const { return dimension == 3 ? 6 : 3; }
  constexpr int stride() const { return first_value + unknowns * modes(); }
  LOBATTO_HD double* of(Index node) const { return data + node * stride(); }

  /// One unknown's values in the modes that turn about `centre`. The last three are 0 in two dimensions.
  LOBATTO_HD void about(const double* centre, Index node, int unknown, double (&values)[largest_block]) const {
    const double* at = of(node);
    const double* b = at + first_value + Index{unknown} * modes();
    const double x = at[0] - centre[0], y = at[1] - centre[1], z = at[2] - centre[2];
    LOBATTO_UNROLL
    for (int j = 0; j < largest_block; ++j) values[j] = j < modes() ? b[j] : 0;
    if (dimension == 2) {
      values[2] += b[1] * x - b[0] * y;
    } else {
      values[3] += b[2] * y - b[1] * z;
      values[4] += b[0] * z - b[2] * x;
      values[5] += b[1] * x - b[0] * y;
    }
  }
};

/// The finest level's nodes translate, and `held` ones only as their projectors allow.
struct FinestMotions : AggregatesLoop {
  NodeMotions motions;
  const double* positions;
  Index first_number;
  const int* held;           ///< null for all nodes
  const double* projectors;  ///< of those

  LOBATTO_HD void operator()(Index i) const {
    const Index node = held ? held[i] : i;
    const int n = motions.dimension;
    double* at = motions.of(node);
    for (int d = 0; d < 3; ++d) at[d] = positions[3 * node + d];
    at[NodeMotions::tag] = noise(first_number + node);
    for (int row = 0; row < n; ++row)
      for (int mode = 0; mode < motions.modes(); ++mode) {
        const double value = mode >= n ? 0 : held ? projectors[(i * n + row) * n + mode] : row == mode ? 1 : 0;
        at[NodeMotions::first_value + row * motions.modes() + mode] = value;
      }
  }
};

/// A link's weight is the size of its block over its length squared. The block alone would tell materials apart, but
/// not the long sides of a stretched cell from the short. The tags decide between equal links.
struct WeighLinks : AggregatesLoop {
  MatrixView matrix;
  NodeMotions motions;
  double* weights;

  LOBATTO_HD void operator()(int row, Index entry) const {
    const double *a = motions.of(row), *b = motions.of(matrix.columns[entry]);
    double size = 0, length = 0;
    for (int k = 0; k < matrix.height * matrix.width; ++k) size += matrix.block(entry)[k] * matrix.block(entry)[k];
    for (int d = 0; d < 3; ++d) length += (a[d] - b[d]) * (a[d] - b[d]);
    const double jitter = 1 + 1e-3 * (a[NodeMotions::tag] + b[NodeMotions::tag]);
    weights[entry] = length > 0 ? jitter * sqrt(size) / length : 0;
  }
};

struct HeaviestLinks : AggregatesLoop {
  MatrixView matrix;
  const double* weights;
  double* heaviest;

  LOBATTO_HD void operator()(Index row) const {
    double weight = 0;
    for (Index k = matrix.offsets[row]; k < matrix.offsets[row + 1]; ++k) weight = larger(weight, weights[k]);
    heaviest[row] = weight;
  }
};

/// Each node's heaviest link is strong, so that none is left alone.
struct StrongLinks : AggregatesLoop {
  MatrixView matrix;
  const double* weights;
  const double* heaviest;
  double threshold;
  unsigned char* links;

  LOBATTO_HD void operator()(int row, Index entry) const {
    const double a = heaviest[row], b = heaviest[matrix.columns[entry]];
    const bool is_strong = weights[entry] > smaller(threshold * sqrt(a) * sqrt(b), (1 - 1e-9) * smaller(a, b));
    links[entry] = is_strong ? row_needs_column | column_needs_row : 0;
  }
};

struct RowLengths : AggregatesLoop {
  MatrixView matrix;
  double* lengths;
  LOBATTO_HD void operator()(Index row) const { lengths[row] = matrix.length(row); }
};

/// The rule for a matrix that points from each node to itself if it has an aggregate, or else along its heaviest link
/// to a node that has one.
struct FollowNeighbour : AggregatesLoop {
  MatrixView matrix;
  const double* weights;
  const unsigned char* links;
  const double* has_aggregate;

  template <class Add>
  LOBATTO_HD void operator()(int row, const Add& add) const {
    if (has_aggregate[row] > 0) return put(add(row), 1);
    Index best = -1;
    for (Index k = matrix.offsets[row]; k < matrix.offsets[row + 1]; ++k)
      if (links[k] && has_aggregate[matrix.columns[k]] > 0 && (best < 0 || weights[k] > weights[best])) best = k;
    if (best >= 0) put(add(matrix.columns[best]), 1);
  }
};

/// Makes an aggregate's rigid motions orthonormal, by the Cholesky factor R of their Gram matrix. R gives the coarse
/// node's motions. A mode that depends on the others, such as the turn of two nodes about their line, is dropped.
struct FitAggregate : AggregatesLoop {
  using Square = double[largest_block][largest_block];
  MatrixView members;
  NodeMotions fine;
  NodeMotions coarse;
  double* inverses;  ///< of R

  LOBATTO_HD void operator()(Index aggregate) const {
    double* centre = coarse.of(aggregate);
    const Index first = members.offsets[aggregate], end = members.offsets[aggregate + 1];
    for (int d = 0; d < NodeMotions::first_value; ++d) {
      double sum = 0;
      for (Index k = first; k < end; ++k) sum += fine.of(members.columns[k])[d];
      centre[d] = sum / static_cast<double>(end - first);
    }
    Square gram = {};
    for (Index k = first; k < end; ++k)
      for (int unknown = 0; unknown < fine.unknowns; ++unknown) {
        double values[largest_block];
        fine.about(centre, members.columns[k], unknown, values);
        LOBATTO_UNROLL
        for (int i = 0; i < largest_block * largest_block; ++i)
          gram[i / largest_block][i % largest_block] += values[i / largest_block] * values[i % largest_block];
      }
    const int n = fine.modes();
    factor(gram, centre + NodeMotions::first_value);
    invert(centre + NodeMotions::first_value, inverses + aggregate * n * n);
  }

  LOBATTO_HD void factor(const Square& gram, double* r) const {
    const int n = fine.modes();
    double largest[2] = {};  // among the translations, and the rotations
    for (int i = 0; i < n; ++i) largest[i >= fine.dimension] = larger(largest[i >= fine.dimension], gram[i][i]);
    for (int i = 0; i < n; ++i) {
      double scale = 0;
      for (int j = 0; j < n; ++j) {
        double rest = gram[i][j];
        for (int k = 0; k < i; ++k) rest -= r[k * n + i] * r[k * n + j];
        if (j == i && rest > 1e-7 * largest[i >= fine.dimension]) scale = 1 / sqrt(rest);
        r[i * n + j] = scale * rest;
      }
    }
  }

  LOBATTO_HD void invert(const double* r, double* inverse) const {
    const int n = fine.modes();
    for (int j = 0; j < n; ++j)
      for (int i = n - 1; i >= 0; --i) {
        double rest = i == j ? 1 : 0;
        for (int k = i + 1; k < n; ++k) rest -= r[i * n + k] * inverse[k * n + j];
        inverse[i * n + j] = r[i * n + i] > 0 ? rest / r[i * n + i] : 0;
      }
  }
};

/// A node's block of the tentative interpolation: its aggregate's orthonormal modes.
struct TentativeBlock : AggregatesLoop {
  BlockRows<double> matrix;
  NodeMotions fine;
  NodeMotions coarse;
  const double* inverses;

  LOBATTO_HD void operator()(int row, Index entry) const {
    const Index aggregate = matrix.columns[entry];
    const int n = matrix.width;
    for (int unknown = 0; unknown < matrix.height; ++unknown) {
      double values[largest_block];
      fine.about(coarse.of(aggregate), row, unknown, values);
      double* line = matrix.block(entry) + Index{unknown} * n;
      LOBATTO_UNROLL
      for (int j = 0; j < largest_block; ++j)
        if (j < n) line[j] = values[j];
      multiply_in_place(inverses + aggregate * n * n, 1, n, n, line, 1);
    }
  }
};

/// The rule for D - weight A on the links that smooth the interpolation, where D is the block diagonal of A.
struct JacobiStep : AggregatesLoop {
  MatrixView matrix;
  const unsigned char* links;
  double weight;

  template <class Add>
  LOBATTO_HD void operator()(int row, const Add& add) const {
    for (Index k = matrix.offsets[row]; k < matrix.offsets[row + 1]; ++k) {
      const int column = matrix.columns[k];
      if (column != row && !links[k]) continue;
      double* block = add(column);
      const double factor = (column == row ? 1 : 0) - weight;
      for (int i = 0; block && i < matrix.height * matrix.width; ++i) block[i] = factor * matrix.block(k)[i];
    }
  }
};

/// Adds the other links to that step's product with the tentative interpolation, as if the nodes at their far ends
/// moved with this node's aggregate. So rigid motions are still exact, and the rows stay short where cells are thin.
struct AddFaintLinks : AggregatesLoop {
  MatrixView matrix;
  const unsigned char* links;
  double weight;
  MatrixView tentative;
  NodeMotions fine;
  NodeMotions coarse;
  const double* inverses;
  BlockRows<double> product;

  LOBATTO_HD void operator()(Index row) const {
    if (tentative.length(row) == 0) return;
    const int aggregate = tentative.columns[tentative.offsets[row]], n = product.width;
    for (int line = 0; line < matrix.height; ++line) {
      double sums[largest_block] = {};
      for (Index k = matrix.offsets[row]; k < matrix.offsets[row + 1]; ++k)
        for (int unknown = 0; unknown < matrix.width && !links[k] && matrix.columns[k] != row; ++unknown) {
          double values[largest_block];
          fine.about(coarse.of(aggregate), matrix.columns[k], unknown, values);
          LOBATTO_UNROLL
          for (int j = 0; j < largest_block; ++j) sums[j] += matrix.block(k)[line * matrix.width + unknown] * values[j];
        }
      multiply_in_place(inverses + Index{aggregate} * n * n, 1, n, n, sums, 1);
      double* block = product.block(product.find(row, aggregate));
      for (int j = 0; j < n; ++j) block[line * n + j] -= weight * sums[j];
    }
  }
};

}  // namespace lobatto::kernels
