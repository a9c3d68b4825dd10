// The diagonal of an operator, as an operator of its own: no cell matrix is formed.
//
// If the law couples slot a of the test function to slot b of the trial function by D_ab, then the diagonal at node i
// is the sum over points, a and b of B_a(i) B_b(i) D_ab. Products of basis tables are bases again, tensor ones too
// (src/operators/diagonal.cpp), so the sum is one transposed basis action for each of three outputs:
//   squares: value with value, and derivative d with itself in slot d;
//   crosses: in 3D, the two derivatives other than d in slot d; in 2D, the one pair as the value;
//   mixed:   the value with derivative d in slot d.
// An edge element's values and curl are two sets of three directions, which its laws do not couple.
#pragma once

#include "kernels/law.h"

namespace lobatto::kernels {

namespace detail {
template <class Inputs>
struct WithoutFirst;
template <class First, class... Rest>
struct WithoutFirst<Fields<First, Rest...>> {
  using Type = Fields<Rest...>;
};

template <int count, class A, class B, class C>
using FirstFields = typename List<Fields<A>, Fields<A, B>, Fields<A, B, C>>::template At<count - 1>;
}  // namespace detail

/// For a law that is linear in its first input, and whose one output is the same kind of field. With `blocks` a node
/// gets the matrix that couples its components, row by row.
template <class Law, bool blocks>
struct DiagonalOf {
  static constexpr const char* header = "kernels/laws/diagonal.h";
  static constexpr const char* wrapped_header = Law::header;
  static constexpr bool double_only = true;

  using U = typename Law::Inputs::template At<0>;
  static constexpr int dim = U::directions;
  static constexpr int entries = blocks ? U::components * U::components : U::components;
  static constexpr bool has_crosses = dim > 1;
  static constexpr bool has_mixed = U::has_values && dim > 0;
  using Squares = Field<FieldKind::nodal, entries, U::has_values, dim>;
  using Crosses = Field < FieldKind::nodal, entries, (dim < 3), dim<3 ? 0 : dim>;
  using Mixed = Gradient<dim, entries>;

  using Inputs = typename detail::WithoutFirst<typename Law::Inputs>::Type;
  using Outputs = detail::FirstFields<1 + has_crosses + has_mixed, Squares,
                                      typename List<Mixed, Crosses>::template At<has_crosses>, Mixed>;

  static constexpr int third(int a, int b) { return a / 3 * 3 + 3 - a % 3 - b % 3; }
  static constexpr bool may_couple(int a, int b) { return dim <= 3 || a / 3 == b / 3; }

  /// Where the coupling of slots a and b goes among the outputs.
  static constexpr int place(int entry, int a, int b) {
    constexpr int first = U::has_values ? 1 : 0;
    if (a == b) return entry * Squares::slots + a;
    if (a >= first && b >= first)
      return Squares::width + entry * Crosses::slots + (dim < 3 ? 0 : third(a - first, b - first));
    return Squares::width + (has_crosses ? Crosses::width : 0) + entry * dim + a + b - 1;
  }

  Law law;
};

template <class Law, bool blocks, class T>
LOBATTO_HD void evaluate_law(const DiagonalOf<Law, blocks>& diagonal, const T* in, T* out) {
  using Self = DiagonalOf<Law, blocks>;
  using U = typename Self::U;
  static_assert(Law::Outputs::size == 1 && Law::Outputs::width == U::width);
  T probe[Law::Inputs::width];
  LOBATTO_UNROLL
  for (int i = 0; i < Self::Inputs::width; ++i) probe[U::width + i] = in[i];
  LOBATTO_UNROLL
  for (int i = 0; i < Self::Outputs::width; ++i) out[i] = 0;

  LOBATTO_UNROLL
  for (int trial = 0; trial < U::width; ++trial) {
    LOBATTO_UNROLL
    for (int i = 0; i < U::width; ++i) probe[i] = i == trial ? 1 : 0;
    T response[U::width];
    evaluate_law(diagonal.law, probe, response);
    LOBATTO_UNROLL
    for (int test = 0; test < U::width; ++test) {
      const int row = test / U::slots;
      const int column = trial / U::slots;
      if ((blocks || row == column) && Self::may_couple(test, trial))
        out[Self::place(blocks ? row * U::components + column : row, test % U::slots, trial % U::slots)] +=
            response[test];
    }
  }
}

}  // namespace lobatto::kernels
