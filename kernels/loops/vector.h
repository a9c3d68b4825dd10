// Loops over vectors that no one solver owns.
#pragma once

#include "kernels/base.h"

namespace lobatto::kernels {

struct VectorLoop {
  static constexpr const char* header = "kernels/loops/vector.h";
};

/// to = factor from
template <class To, class From>
struct Scale : VectorLoop {
  To* to;
  double factor;
  const From* from;
  LOBATTO_HD void operator()(Index i) const { to[i] = static_cast<To>(factor * from[i]); }
};

/// y = a x + b y
template <class Real>
struct Combine : VectorLoop {
  Real a;
  const Real* x;
  Real b;
  Real* y;
  LOBATTO_HD void operator()(Index i) const { y[i] = a * x[i] + b * y[i]; }
};

template <class Real>
struct Dot : VectorLoop {
  static constexpr int sums = 1;
  const Real* x;
  const Real* y;
  LOBATTO_HD void operator()(Index i, double* sum) const { sum[0] += static_cast<double>(x[i]) * y[i]; }
};

template <class Real>
struct ZeroAt : VectorLoop {
  Real* vector;
  const int* indices;
  LOBATTO_HD void operator()(Index i) const { vector[indices[i]] = 0; }
};

/// Multiplies each of some nodes, of up to three components, by a matrix of its own.
template <class Real>
struct ProjectAt : VectorLoop {
  static constexpr bool is_long = true;
  Real* vector;
  const int* nodes;
  const double* matrices;  ///< [node][row][column]
  int components;

  LOBATTO_HD void operator()(Index i) const {
    Real* entries = vector + Index{nodes[i]} * components;
    const double* matrix = matrices + i * components * components;
    const double x = entries[0];
    const double y = components > 1 ? entries[1] : 0;
    const double z = components > 2 ? entries[2] : 0;
    for (int row = 0; row < components; ++row, matrix += components)
      entries[row] = static_cast<Real>(matrix[0] * x + (components > 1 ? matrix[1] * y : 0) +
                                       (components > 2 ? matrix[2] * z : 0));
  }
};

/// to[i] = from[indices[i]]
template <class Real>
struct Gather : VectorLoop {
  Real* to;
  const Real* from;
  const int* indices;
  LOBATTO_HD void operator()(Index i) const { to[i] = from[indices[i]]; }
};

/// to[indices[i]] += from[i], for distinct indices.
struct AddAt : VectorLoop {
  double* to;
  const int* indices;
  const double* from;
  LOBATTO_HD void operator()(Index i) const { to[indices[i]] += from[i]; }
};

/// Adds, in a fixed order, the terms that belong to each of some entries of a vector. A negative term is the entry's
/// own value, which otherwise comes first.
template <class Real, bool lists_own_value>
struct OrderedSum : VectorLoop {
  static constexpr bool is_long = true;
  Real* vector;
  const int* nodes;
  const int* offsets;  ///< into `terms`, for each of `nodes`
  const int* terms;    ///< nodes of `source`
  const Real* source;
  int components;
  const signed char* signs = nullptr;  ///< of the terms, if any are negated

  LOBATTO_HD void operator()(Index i) const {
    for (int c = 0; c < components; ++c) {
      Real& entry = vector[Index{nodes[i]} * components + c];
      Real sum = lists_own_value ? 0 : entry;
      for (int k = offsets[i]; k < offsets[i + 1]; ++k) {
        const Real term = terms[k] < 0 ? entry : source[Index{terms[k]} * components + c];
        sum += signs ? signs[k] * term : term;
      }
      entry = sum;
    }
  }
};

/// Rounds stored data to FP32, and moves them from one interleaving of cells to another.
struct NarrowCells : VectorLoop {
  static constexpr bool is_long = true;
  float* to;
  const double* from;
  int to_lanes;
  int from_lanes;
  int numbers_a_cell;

  LOBATTO_HD void operator()(Index cell) const {
    float* target = to + cell / to_lanes * to_lanes * numbers_a_cell + cell % to_lanes;
    const double* source = from + cell / from_lanes * from_lanes * numbers_a_cell + cell % from_lanes;
    for (Index n = 0; n < numbers_a_cell; ++n) target[n * to_lanes] = static_cast<float>(source[n * from_lanes]);
  }
};

/// A number in [-1, 1) that depends on `key` alone.
LOBATTO_HD double noise(Index key) {
  auto bits = (static_cast<unsigned long long>(key) + 1) * 0x9E3779B97F4A7C15ULL;
  bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9ULL;
  bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBULL;
  return static_cast<double>(bits >> 11) * 0x1p-52 - 1;
}

template <class Real>
struct FillWithNoise : VectorLoop {
  Real* vector;
  Index first_key;
  LOBATTO_HD void operator()(Index i) const { vector[i] = static_cast<Real>(noise(first_key + i)); }
};

}  // namespace lobatto::kernels
