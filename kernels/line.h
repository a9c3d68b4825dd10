// A basis along one line of a tensor cell, by the even-odd decomposition. Nodes and points are symmetric about the
// middle, so values map sums of mirrored pairs to sums and differences to differences, and derivatives swap the two.
// That halves the multiplications.
//
// A line basis is a type with `nodes`, `points`, `is_collocated`, `is_modal`, `lookup`, and the folded matrices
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

template <int n, class T>
LOBATTO_HD Line<T, n> load_line(const T* first, int stride) {
  Line<T, n> line;
  LOBATTO_UNROLL
  for (int i = 0; i < n; ++i) line[i] = first[i * stride];
  return line;
}

template <int n, class T>
LOBATTO_HD void store_line(const Line<T, n>& line, T* first, int stride) {
  LOBATTO_UNROLL
  for (int i = 0; i < n; ++i) first[i * stride] = line[i];
}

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

/// A row of a folded matrix acts on the sums or on the differences, and only that half of it is kept. A GPU's cache of
/// constants is small.
constexpr int folded_index(int row, int column, int columns) {
  const int half = (columns + 1) / 2;
  return row * half + column % half;
}

/// out (+)= matrix in, or its transpose, in the given rows and over the two blocks of a folded matrix that are not
/// zero.
template <int first_row, int end_row, bool swaps_halves, bool transposed, bool adds, class Real, class T, int columns,
          int rows>
LOBATTO_HD void multiply_folded(const Real* matrix, const Line<T, columns>& in, Line<T, rows>& out) {
  LOBATTO_UNROLL
  for (int row = first_row; row < end_row; ++row) {
    const bool from_sums = (row < (rows + 1) / 2) != swaps_halves;
    const int first = from_sums ? 0 : (columns + 1) / 2;
    if (!adds && first == columns) out[row] = 0;
    LOBATTO_UNROLL
    for (int column = 0; column < columns; ++column) {
      if ((column < (columns + 1) / 2) != from_sums) continue;
      const T product =
          T(matrix[transposed ? folded_index(column, row, rows) : folded_index(row, column, columns)]) * in[column];
      out[row] = !adds && column == first ? product : out[row] + product;
    }
  }
}

/// even - odd, from even and even + odd.
template <class T>
LOBATTO_HD T mirror_image(T even, T sum) {
#ifdef LOBATTO_GPU
  return fma(T(2), even, -sum);  // LLVM would make an addition of the doubling
#else
  return T(2) * even - sum;
#endif
}

/// The transpose of fold, for a folded line that multiply(first_row, end_row, adds, folded) works out half by half. The
/// odd half is summed on top of the even one, and even - odd is then 2 even - (even + odd): one operation fewer for
/// each pair.
template <class T, int n, class Multiply>
LOBATTO_HD Line<T, n> unfolded(const Multiply& multiply) {
  constexpr int half = (n + 1) / 2;
  Line<T, n> folded;
  multiply(Int<0>{}, Int<half>{}, Int<0>{}, folded);
  LOBATTO_UNROLL
  for (int i = 0; i < n / 2; ++i) folded[half + i] = folded[i];
  multiply(Int<half>{}, Int<n>{}, Int<1>{}, folded);

  Line<T, n> line;
  LOBATTO_UNROLL
  for (int i = 0; i < n / 2; ++i) {
    line[i] = folded[half + i];
    line[n - 1 - i] = mirror_image(folded[i], line[i]);
  }
  if constexpr (n % 2 == 1) line[n / 2] = folded[n / 2];
  return line;
}

template <int rows, bool swaps_halves, class Real, class T, int columns>
LOBATTO_HD Line<T, rows> to_points(const Real* matrix, const Line<T, columns>& in) {
  return unfolded<T, rows>([&](auto first, auto end, auto adds, Line<T, rows>& out) LOBATTO_INLINE {
    multiply_folded<decltype(first)::value, decltype(end)::value, swaps_halves, /*transposed=*/false,
                    decltype(adds)::value != 0>(matrix, in, out);
  });
}

template <class Basis, class T>
LOBATTO_HD Line<T, Basis::points> interpolate(const Line<T, Basis::nodes>& nodal) {
  if constexpr (Basis::is_collocated) {
    return nodal;
  } else if constexpr (Basis::is_modal) {
    Line<T, Basis::points> modes;
    multiply_folded<0, Basis::points, /*swaps_halves=*/false, /*transposed=*/false, /*adds=*/false>(Basis::values(),
                                                                                                    fold(nodal), modes);
    return modes;
  } else {
    return to_points<Basis::points, false>(Basis::values(), fold(nodal));
  }
}

template <class Basis, class T>
LOBATTO_HD Line<T, Basis::points> differentiate(const Line<T, Basis::nodes>& nodal) {
  return to_points<Basis::points, true>(Basis::derivatives(), fold(nodal));
}

/// The transposes of interpolate and differentiate, added; a line that is not used is not read.
template <class Basis, bool uses_values, bool uses_derivatives, class T>
LOBATTO_HD Line<T, Basis::nodes> integrate(const Line<T, Basis::points>& values,
                                           const Line<T, Basis::points>& derivatives) {
  constexpr bool multiplies_values = uses_values && !Basis::is_collocated;
  if constexpr (!multiplies_values && !uses_derivatives) {
    return values;
  } else {
    const auto folded_values = Basis::is_modal ? values : fold(values);
    const auto folded_derivatives = fold(derivatives);
    auto nodal = unfolded<T, Basis::nodes>([&](auto first, auto end, auto adds, auto& out) LOBATTO_INLINE {
      constexpr int from = decltype(first)::value;
      constexpr int to = decltype(end)::value;
      constexpr bool on_top = decltype(adds)::value != 0;
      if constexpr (multiplies_values)
        multiply_folded<from, to, /*swaps_halves=*/false, /*transposed=*/true, on_top>(Basis::values(), folded_values,
                                                                                       out);
      if constexpr (uses_derivatives)
        multiply_folded<from, to, /*swaps_halves=*/true, /*transposed=*/true, on_top || multiplies_values>(
            Basis::derivatives(), folded_derivatives, out);
    });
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
