// A law is the pointwise part of an operator: a plain struct of parameters with
//
//   static constexpr const char* header = "kernels/laws/mine.h";
//   using Inputs = Fields<Gradient<3>, PointData<6>>;
//   using Outputs = Fields<Gradient<3>>;
//   template <class T>
//   LOBATTO_HD void operator()(In<T, Gradient<3>> u, In<T, PointData<6>> metric, Out<T, Gradient<3>> v) const;
//
// It sets every output. Gradients are in reference coordinates, and the law applies the quadrature weight. T is double,
// float or, in a term that is applied repeatedly, a SIMD pack of cells; such a law must not branch on values.
//
// A law with no parameters that treats the components of its one nodal input and output alike, and apart, may name its
// scalar form `OneComponent`.
//
// A law with no parameters from a gradient, cell data and the weight to such a gradient, in proportion to the weight,
// may name `AlongZ`: the same law, written so that most of its work is alike for points that differ only in z.
#pragma once

#include "kernels/base.h"

namespace lobatto::kernels {

enum class FieldKind {
  nodal,       ///< a vector, restricted to the cell and evaluated by a basis
  point_data,  ///< numbers stored for each point
  cell_data,   ///< numbers stored for each cell; input only
  weight       ///< the quadrature weight, then the point's reference coordinates; input only
};

/// At a point, a field is `components` rows of `slots()` numbers: its value if it has one, then its derivatives.
struct FieldType {
  FieldKind kind;
  int components;
  bool has_values;
  int directions;

  constexpr int slots() const { return (has_values ? 1 : 0) + directions; }
  constexpr int width() const { return components * slots(); }
};

template <FieldKind kind_, int components_, bool has_values_ = true, int directions_ = 0>
struct Field {
  static constexpr FieldKind kind = kind_;
  static constexpr int components = components_;
  static constexpr bool has_values = has_values_;
  static constexpr int directions = directions_;
  static constexpr int slots = (has_values ? 1 : 0) + directions;
  static constexpr int width = components * slots;
};

template <int components = 1>
using Values = Field<FieldKind::nodal, components>;
template <int dim, int components = 1>
using Gradient = Field<FieldKind::nodal, components, false, dim>;
template <int dim, int components = 1>
using ValuesAndGradient = Field<FieldKind::nodal, components, true, dim>;
template <int count>
using PointData = Field<FieldKind::point_data, count>;
template <int count>
using CellData = Field<FieldKind::cell_data, count>;
template <int dim>
using Weight = Field<FieldKind::weight, 1 + dim>;

/// Fields whose numbers at a point lie end to end.
template <class... Each>
struct Fields : List<Each...> {
  static constexpr int width = (0 + ... + Each::width);

  static constexpr int offset(int field) {
    int sum = 0;
    int i = 0;
    ((sum += i++ < field ? Each::width : 0), ...);
    return sum;
  }
};

/// A field's numbers at one point.
template <class T, class F>
struct Out {
  T* numbers;

  LOBATTO_HD T& operator[](int i) const { return numbers[i]; }
  LOBATTO_HD T& value(int component = 0) const {
    static_assert(F::has_values);
    return numbers[component * F::slots];
  }
  LOBATTO_HD T& derivative(int direction, int component = 0) const {
    return numbers[component * F::slots + (F::has_values ? 1 : 0) + direction];
  }
  LOBATTO_HD T& weight() const {
    static_assert(F::kind == FieldKind::weight);
    return numbers[0];
  }
  LOBATTO_HD T& reference(int direction) const {
    static_assert(F::kind == FieldKind::weight);
    return numbers[1 + direction];
  }
};

template <class T, class F>
using In = Out<const T, F>;

namespace detail {
template <int i, class Law, class T, class... Views>
LOBATTO_HD void call_law(const Law& law, const T* in, T* out, Views... views) {
  using Inputs = typename Law::Inputs;
  using Outputs = typename Law::Outputs;
  constexpr int output = i - Inputs::size;
  if constexpr (output < 0) {
    constexpr int offset = Inputs::offset(i);
    call_law<i + 1>(law, in, out, views..., In<T, typename Inputs::template At<i>>{in + offset});
  } else if constexpr (output < Outputs::size) {
    constexpr int offset = Outputs::offset(output);
    call_law<i + 1>(law, in, out, views..., Out<T, typename Outputs::template At<output>>{out + offset});
  } else {
    law(views...);
  }
}
}  // namespace detail

/// Evaluates a law at one point: Inputs::width numbers in, Outputs::width out. Call it unqualified, since laws that
/// wrap other laws overload it.
template <class Law, class T>
LOBATTO_HD void evaluate_law(const Law& law, const T* in, T* out) {
  detail::call_law<0>(law, in, out);
}

}  // namespace lobatto::kernels
