// What the fused kernels at points have in common on a CPU and a GPU: a batch's nodal fields go to Chebyshev
// coefficients in scratch memory and back, and the law is evaluated between the two.
//
// On a tensor cell a component has one series, which is differentiated where needed. On other cells it has one for each
// slot (basis/series.h).
//
// A Crew works on one batch. It has for_each(count, body), synchronize(), and
// multiply<rows, length>(table, in, out) for out[row] = the sum over k of table[k][row] in[k].
#pragma once

#include "kernels/points/chebyshev.h"
#include "kernels/points/passive.h"

namespace lobatto::kernels {

/// A nodal field's sizes, and where its table and its coefficients start. On tensor cells the table is the line's,
/// [term][node]; else it is [node][slot][term] for an input, and [slot][term][node] for an output.
template <int length_, int nodes_, bool has_gaps_, int table_, int place_>
struct Series {
  static constexpr int length = length_;
  static constexpr int nodes = nodes_;
  static constexpr bool has_gaps = has_gaps_;
  static constexpr int table = table_;
  static constexpr int place = place_;
};
using NoSeries = Series<0, 0, false, 0, 0>;

/// `spare` is where the scratch that no field keeps starts.
template <class Real_, class Law_, int dim_, bool narrows_along_y, bool narrows_along_z, class InputSeries,
          class OutputSeries, int spare_>
struct PointKernel {
  using Real = Real_;
  using Law = Law_;
  using Inputs = typename Law::Inputs;
  using Outputs = typename Law::Outputs;
  static constexpr int dim = dim_;
  static constexpr int spare = spare_;
  static constexpr bool is_tensor = !narrows_along_y && !narrows_along_z;

  template <class Fields, class AllSeries, int index_>
  struct Layout : AllSeries::template At<index_> {
    using Sizes = typename AllSeries::template At<index_>;
    using F = typename Fields::template At<index_>;
    using Slots = Field<FieldKind::nodal, 1, !is_tensor || F::has_values, is_tensor ? F::directions : 0>;
    static constexpr int index = index_;
    static constexpr int offset = Fields::offset(index_);
    static constexpr bool is_nodal = F::kind == FieldKind::nodal;
    static constexpr int series = is_tensor ? F::components : F::width;
    static constexpr int lines = grid_size(Sizes::length, dim_ - 1);
    static constexpr int terms = lines * Sizes::length;
  };

  /// body(layout) for each field.
  template <class Body>
  static LOBATTO_HD void for_inputs(const Body& body) {
    static_for<Inputs::size>([&](auto i) LOBATTO_INLINE { body(Layout<Inputs, InputSeries, decltype(i)::value>{}); });
  }
  template <class Body>
  static LOBATTO_HD void for_outputs(const Body& body) {
    static_for<Outputs::size>([&](auto i)
                                  LOBATTO_INLINE { body(Layout<Outputs, OutputSeries, decltype(i)::value>{}); });
  }

  /// The crew is synchronised on return.
  template <class Crew>
  static LOBATTO_HD void to_series(const Crew& crew, const TermArguments& arguments, int batch, const Real* tables,
                                   Real* scratch) {
    for_inputs([&](auto layout) LOBATTO_INLINE {
      using L = decltype(layout);
      if constexpr (L::is_nodal) expand<L>(crew, arguments.inputs[L::index], batch, tables + L::table, scratch);
    });
  }

  /// The crew must be synchronised.
  template <class Crew>
  static LOBATTO_HD void to_nodes(const Crew& crew, const TermArguments& arguments, int batch, const Real* tables,
                                  Real* scratch) {
    for_outputs([&](auto layout) LOBATTO_INLINE {
      using L = decltype(layout);
      if constexpr (L::is_nodal) reduce<L>(crew, arguments.outputs[L::index], batch, tables + L::table, scratch);
    });
  }

  /// Gives the point's place in the cube and the law's outputs; point data among those are stored too.
  template <class Access, class T>
  static LOBATTO_HD void at_point(const TermArguments& arguments, const Law& law, int batch, const Real* scratch,
                                  const Access& access, T (&x)[3], T* out) {
    read_coordinates<Real>(dim, arguments.points, access, x);
    T in[larger(Inputs::width, 1)];
    for_inputs([&](auto layout) LOBATTO_INLINE {
      using L = decltype(layout);
      if constexpr (L::is_nodal) {
        constexpr int slots = L::Slots::slots;
        LOBATTO_UNROLL
        for (int s = 0; s < L::series; ++s) {
          auto sum = sum_series<dim, L::length>(scratch + L::place + s * L::terms, x);
          LOBATTO_UNROLL
          for (int slot = 0; slot < slots; ++slot) in[L::offset + s * slots + slot] = sum[slot + !L::Slots::has_values];
        }
      } else {
        read_passive<Real>(L::F::kind, L::F::width, arguments.inputs[L::index].data,
                           Cube{dim, narrows_along_y, narrows_along_z}, arguments.points, batch, access, x,
                           in + L::offset);
      }
    });
    evaluate_law(law, in, out);
    for_outputs([&](auto layout) LOBATTO_INLINE {
      using L = decltype(layout);
      if constexpr (!L::is_nodal)
        write_point_data<Real>(L::F::width, arguments.outputs[L::index].data, arguments.points, access,
                               out + L::offset);
    });
  }

 private:
  template <class L>
  static LOBATTO_HD Real gather(const FieldArgument& field, int batch, int node, int component) {
    const Index index = field.nodes[Index{batch} * L::nodes + node];
    return L::has_gaps && index < 0 ? 0 : static_cast<const Real*>(field.data)[index * L::F::components + component];
  }

  template <class L>
  static LOBATTO_HD void put(const FieldArgument& field, int index, int component, Real value) {
    if (!L::has_gaps || index >= 0) scatter(field, index, L::F::components, component, value);
  }

  /// write(i, the sum over k of table[i][k] read(k)), or of its transpose. All are read before any is written.
  template <int length, bool transposed, class Read, class Write>
  static LOBATTO_HD void transform(const Real* table, const Read& read, const Write& write) {
    Real line[length];
    LOBATTO_UNROLL
    for (int k = 0; k < length; ++k) line[k] = read(k);
    LOBATTO_UNROLL
    for (int i = 0; i < length; ++i) {
      Real sum = table[transposed ? i : i * length] * line[0];
      LOBATTO_UNROLL
      for (int k = 1; k < length; ++k) sum += table[transposed ? k * length + i : i * length + k] * line[k];
      write(i, sum);
    }
  }

  /// In place, along every direction but the last.
  template <class L, bool transposed, class Crew>
  static LOBATTO_HD void sweep(const Crew& crew, const Real* table, Real* coefficients) {
    static_for<dim - 1>([&](auto direction) LOBATTO_INLINE {
      constexpr int stride = grid_size(L::length, decltype(direction)::value);
      crew.for_each(L::series * L::lines, [&](int line) LOBATTO_INLINE {
        Real* first = coefficients + line / stride * stride * L::length + line % stride;
        transform<L::length, transposed>(
            table, [&](int k) LOBATTO_INLINE { return first[k * stride]; },
            [&](int i, Real sum) LOBATTO_INLINE { first[i * stride] = sum; });
      });
      crew.synchronize();
    });
  }

  template <class L, class Crew>
  static LOBATTO_HD void expand(const Crew& crew, const FieldArgument& field, int batch, const Real* table,
                                Real* scratch) {
    constexpr int components = L::F::components;
    Real* coefficients = scratch + L::place;
    if constexpr (is_tensor) {
      crew.for_each(L::lines, [&](int line) LOBATTO_INLINE {
        for (int c = 0; c < components; ++c)
          transform<L::length, false>(
              table, [&](int k) LOBATTO_INLINE { return gather<L>(field, batch, k * L::lines + line, c); },
              [&](int i, Real sum) LOBATTO_INLINE { coefficients[c * L::terms + i * L::lines + line] = sum; });
      });
      crew.synchronize();
      sweep<L, false>(crew, table, coefficients);
    } else {
      constexpr int rows = L::F::slots * L::terms;
      crew.for_each(L::nodes, [&](int node) LOBATTO_INLINE {
        for (int c = 0; c < components; ++c) scratch[spare + c * L::nodes + node] = gather<L>(field, batch, node, c);
      });
      crew.synchronize();
      for (int c = 0; c < components; ++c)
        crew.template multiply<rows, L::nodes>(table, scratch + spare + c * L::nodes, coefficients + c * rows);
      crew.synchronize();
    }
  }

  template <class L, class Crew>
  static LOBATTO_HD void reduce(const Crew& crew, const FieldArgument& field, int batch, const Real* table,
                                Real* scratch) {
    constexpr int components = L::F::components;
    Real* coefficients = scratch + L::place;
    const int* nodes = field.nodes + Index{batch} * L::nodes;
    if constexpr (is_tensor) {
      sweep<L, true>(crew, table, coefficients);
      crew.for_each(L::lines, [&](int line) LOBATTO_INLINE {
        int indices[L::length];
        LOBATTO_UNROLL
        for (int i = 0; i < L::length; ++i) indices[i] = nodes[i * L::lines + line];
        for (int c = 0; c < components; ++c)
          transform<L::length, true>(
              table, [&](int k) LOBATTO_INLINE { return coefficients[c * L::terms + k * L::lines + line]; },
              [&](int i, Real sum) LOBATTO_INLINE { put<L>(field, indices[i], c, sum); });
      });
    } else {
      constexpr int rows = L::F::slots * L::terms;
      for (int c = 0; c < components; ++c) {  // whoever works out a node's sum also puts it, so nobody waits
        crew.template multiply<L::nodes, rows>(table, coefficients + c * rows, scratch + spare);
        crew.for_each(L::nodes, [&](int node) LOBATTO_INLINE { put<L>(field, nodes[node], c, scratch[spare + node]); });
      }
    }
  }
};

}  // namespace lobatto::kernels
