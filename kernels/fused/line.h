// A basis along one line of a tensor cell, by the even-odd decomposition. Nodes and points are symmetric about the
// middle, so values map sums of mirrored pairs to sums and differences to differences, and derivatives swap the two.
// That halves the multiplications.
//
// A line basis is a type with `nodes`, `points`, `is_collocated`, `is_modal`, `has_gaps`, and the folded matrices
// `values()` and `derivatives()`, [point][node]. A modal one has even modes, then odd ones, for its points, so they are
// folded already.
#pragma once

#include "kernels/base.h"

namespace lobatto::kernels {

template <class T, int n>
struct Line {
  T at[n];

  LOBATTO_HD T& operator[](int i) { return at[i]; }
  LOBATTO_HD const T& operator[](int i) const { return at[i]; }
};

/// The sums of mirrored pairs, then the middle entry if there is one, then the differences.
template <class T, int n>
LOBATTO_HD Line<T, n> fold(const Line<T, n>& line) {
  Line<T, n> folded;
  LOBATTO_UNROLL
  for (int i = 0; i < n / 2; ++i) {
    folded[i] = line[i] + line[n - 1 - i];
    folded[(n + 1) / 2 + i] = line[i] - line[n - 1 - i];
  }
  if constexpr (n % 2 == 1) folded[n / 2] = line[n / 2];
  return folded;
}

/// The transpose of fold.
template <class T, int n>
LOBATTO_HD Line<T, n> unfold(const Line<T, n>& folded) {
  Line<T, n> line;
  LOBATTO_UNROLL
  for (int i = 0; i < n / 2; ++i) {
    line[i] = folded[i] + folded[(n + 1) / 2 + i];
    line[n - 1 - i] = folded[i] - folded[(n + 1) / 2 + i];
  }
  if constexpr (n % 2 == 1) line[n / 2] = folded[n / 2];
  return line;
}

/// out (+)= matrix in, or its transpose, over the two blocks of a folded matrix that are not zero.
template <bool swaps_halves, bool transposed, bool adds, class Real, class T, int columns, int rows>
LOBATTO_HD void multiply_folded(const Real* matrix, const Line<T, columns>& in, Line<T, rows>& out) {
  LOBATTO_UNROLL
  for (int row = 0; row < rows; ++row) {
    const bool from_sums = (row < (rows + 1) / 2) != swaps_halves;
    const int first = from_sums ? 0 : (columns + 1) / 2;
    if (!adds && first == columns) out[row] = 0;
    LOBATTO_UNROLL
    for (int column = 0; column < columns; ++column) {
      if ((column < (columns + 1) / 2) != from_sums) continue;
      const T product = T(matrix[transposed ? column * rows + row : row * columns + column]) * in[column];
      out[row] = !adds && column == first ? product : out[row] + product;
    }
  }
}

template <class Basis, class T>
LOBATTO_HD Line<T, Basis::points> interpolate(const Line<T, Basis::nodes>& nodal) {
  if constexpr (Basis::is_collocated) {
    return nodal;
  } else {
    Line<T, Basis::points> folded;
    multiply_folded<false, false, false>(Basis::values(), fold(nodal), folded);
    return Basis::is_modal ? folded : unfold(folded);
  }
}

template <class Basis, class T>
LOBATTO_HD Line<T, Basis::points> differentiate(const Line<T, Basis::nodes>& nodal) {
  Line<T, Basis::points> folded;
  multiply_folded<true, false, false>(Basis::derivatives(), fold(nodal), folded);
  return unfold(folded);
}

/// The transposes of interpolate and differentiate, added; a line that is not used is not read.
template <class Basis, bool uses_values, bool uses_derivatives, class T>
LOBATTO_HD Line<T, Basis::nodes> integrate(const Line<T, Basis::points>& values,
                                           const Line<T, Basis::points>& derivatives) {
  constexpr bool multiplies_values = uses_values && !Basis::is_collocated;
  if constexpr (!multiplies_values && !uses_derivatives) {
    return values;
  } else {
    Line<T, Basis::nodes> folded;
    if constexpr (multiplies_values)
      multiply_folded<false, true, false>(Basis::values(), Basis::is_modal ? values : fold(values), folded);
    if constexpr (uses_derivatives)
      multiply_folded<true, true, multiplies_values>(Basis::derivatives(), fold(derivatives), folded);
    Line<T, Basis::nodes> nodal = unfold(folded);
    if constexpr (uses_values && Basis::is_collocated) {
      LOBATTO_UNROLL
      for (int i = 0; i < Basis::nodes; ++i) nodal[i] += values[i];
    }
    return nodal;
  }
}

/// The basis along a direction that the cell does not have.
struct NoDirection {
  static constexpr int nodes = 1;
  static constexpr int points = 1;
  static constexpr bool is_collocated = true;
  static constexpr bool is_modal = false;
};

}  // namespace lobatto::kernels
