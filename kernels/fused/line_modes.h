// A polynomial along a line, held as its modes: the even and odd parts of its values at the outermost points of the
// rule. With as many points as nodes that is all of them, and with one more, the innermost part follows from the
// others. So interpolating from modes takes little more than an addition for each point.
//
// The types here are line bases (kernels/line.h) that also have the folded matrices `modes()`, [mode][node], and
// `mode_derivatives()`, [point][mode], and the row `innermost()`, [mode]. Those of a test function include the rule's
// weights.
#pragma once

#include "kernels/line.h"

namespace lobatto::kernels {

/// The numbers at a point and at its mirror image. The middle point has only the first; the second is ignored.
template <class T>
using Mirrored = Line<T, 2>;

template <class Basis, class T>
LOBATTO_HD Line<T, Basis::nodes> to_modes(const Line<T, Basis::nodes>& nodal) {
  Line<T, Basis::nodes> modes;
  multiply_folded<0, Basis::nodes, /*swaps_halves=*/false, /*transposed=*/false, /*adds=*/false>(Basis::modes(),
                                                                                                 fold(nodal), modes);
  return modes;
}

/// The transpose of to_modes.
template <class Basis, class T>
LOBATTO_HD Line<T, Basis::nodes> from_modes(const Line<T, Basis::nodes>& modes) {
  return unfolded<T, Basis::nodes>([&](auto first, auto end, auto adds, auto& out) LOBATTO_INLINE {
    multiply_folded<decltype(first)::value, decltype(end)::value, /*swaps_halves=*/false, /*transposed=*/true,
                    decltype(adds)::value != 0>(Basis::modes(), modes, out);
  });
}

/// Adding to it changes nothing, not even the sign of a zero, so the compiler drops the addition.
template <class T, int n>
LOBATTO_HD Line<T, n> empty_sums() {
  Line<T, n> line;
  LOBATTO_UNROLL
  for (int i = 0; i < n; ++i) line[i] = T(-0.0);
  return line;
}

/// Entry `i` of the transpose of fold.
template <class T, int n>
LOBATTO_HD T unfolded_at(const Line<T, n>& folded, int i) {
  const int even = smaller(i, n - 1 - i);
  const int odd = (n + 1) / 2 + even;
  return odd == n ? folded[i] : i == even ? folded[i] + folded[odd] : folded[even] - folded[odd];
}

/// A folded matrix of `points` rows times a folded line, at point `pair` and its mirror image.
template <int points, bool swaps_halves, int pair, class Real, class T, int n>
LOBATTO_HD Mirrored<T> multiply_at(const Real* matrix, const Line<T, n>& folded) {
  constexpr int odd = (points + 1) / 2 + pair;
  Line<T, points> rows;
  multiply_folded<pair, pair + 1, swaps_halves, /*transposed=*/false, /*adds=*/false>(matrix, folded, rows);
  if constexpr (odd == points) {
    return {{rows[pair], rows[pair]}};
  } else {
    rows[odd] = rows[pair];
    multiply_folded<odd, odd + 1, swaps_halves, /*transposed=*/false, /*adds=*/true>(matrix, folded, rows);
    return {{rows[odd], mirror_image(rows[pair], rows[odd])}};
  }
}

/// Adds the transpose of multiply_at to a folded line.
template <int points, bool swaps_halves, int pair, class Real, class T, int n>
LOBATTO_HD void add_transposed_at(const Real* matrix, const Mirrored<T>& numbers, Line<T, n>& folded) {
  constexpr int odd = (points + 1) / 2 + pair;
  LOBATTO_UNROLL
  for (int i = 0; i < n; ++i) {
    if ((i < (n + 1) / 2) != swaps_halves) {
      folded[i] += T(matrix[folded_index(pair, i, n)]) * (odd == points ? numbers[0] : numbers[0] + numbers[1]);
    } else if constexpr (odd < points) {
      folded[i] += T(matrix[folded_index(odd, i, n)]) * (numbers[0] - numbers[1]);
    }
  }
}

/// The values at point `pair` and its mirror image, from mode(i).
template <class Basis, int pair, class T, class Mode>
LOBATTO_HD Mirrored<T> interpolate_modes(const Mode& mode) {
  constexpr int n = Basis::nodes;
  constexpr int evens = (n + 1) / 2;
  if constexpr (pair < n / 2) {
    const T even = mode(pair);
    const T odd = mode(evens + pair);
    return {{even + odd, even - odd}};
  } else if constexpr (Basis::points == n) {
    return {{mode(pair), mode(pair)}};
  } else if constexpr (n % 2 == 0) {
    T middle = T(-0.0);
    LOBATTO_UNROLL
    for (int i = 0; i < evens; ++i) middle += T(Basis::innermost()[folded_index(0, i, n)]) * mode(i);
    return {{middle, middle}};
  } else {
    const T even = mode(pair);
    T left = even;
    LOBATTO_UNROLL
    for (int i = evens; i < n; ++i) left += T(Basis::innermost()[folded_index(0, i, n)]) * mode(i);
    return {{left, mirror_image(even, left)}};
  }
}

/// The transpose of interpolate_modes: it gives each mode to put(i, number) once. The innermost pair must come first,
/// since it leaves the part that has no mode of its own in `inner`.
template <class Basis, int pair, class T, class Put>
LOBATTO_HD void integrate_modes(const Mirrored<T>& numbers, T& inner, const Put& put) {
  constexpr int n = Basis::nodes;
  constexpr int odd = (n + 1) / 2 + pair;
  constexpr bool has_inner = Basis::points > n;
  const T sum = numbers[0] + numbers[1];
  const T difference = numbers[0] - numbers[1];
  if constexpr (pair < n / 2) {
    put(pair, has_inner && n % 2 == 0 ? sum + T(Basis::innermost()[pair]) * inner : sum);
    put(odd, has_inner && n % 2 == 1 ? difference + T(Basis::innermost()[pair]) * inner : difference);
  } else if constexpr (!has_inner) {
    put(pair, numbers[0]);
  } else if constexpr (n % 2 == 0) {
    inner = numbers[0];
  } else {
    put(pair, sum);
    inner = difference;
  }
}

/// Calls body(Int<pair>) for each point of the first half of a line, from the middle outwards.
template <int points, class Body>
LOBATTO_HD void for_each_pair(const Body& body) {
  constexpr int pairs = (points + 1) / 2;
  static_for<pairs>([&](auto i) LOBATTO_INLINE { body(Int<pairs - 1 - decltype(i)::value>{}); });
}

constexpr int point_of(int points, int pair, int side) { return side == 0 ? pair : points - 1 - pair; }

}  // namespace lobatto::kernels
