// The fused kernel for small cells without a tensor basis on a GPU: each thread has a cell to itself.
//
// A block first brings all that its cells read into shared memory, with neighbouring threads at neighbouring numbers.
// Each thread then visits its cell's points, with no barrier between the products and the law. The matrices are part of
// the source, so they cost no loads, and their zeros no arithmetic.
#pragma once

#include "kernels/fused/dense_fields.h"
#include "kernels/gpu/team.h"

namespace lobatto::kernels {

/// A row of shared memory for each cell. An odd length puts the threads of a warp in different banks.
template <class Number, int offset, int numbers>
LOBATTO_HD Number* row_of_cell(int cell) {
  return shared_memory<Number>() + offset + cell * (numbers | 1);
}

/// A GpuTeam that reads the point data of its one such input from shared memory, at `offset`.
template <class Team, int offset>
struct CellTeam : Team {
  using Team::first;
  using Team::Team;

  template <class T>
  static LOBATTO_HD T table_entry(const T* place) {
    return *place;
  }
  template <int points, int width>
  LOBATTO_HD auto point_datum(const FieldArgument& /*field*/, int cell, int point, int number) const {
    return row_of_cell<typename Team::Number, offset, points * width>(cell)[number * points + point];
  }
};

/// `Form` also has: a block's cells; output_nodes, the most of any output; and InputOffsets and OutputOffsets, an Int
/// for each field, where its rows start. All outputs have a matrix, and matrices are [point][slot][node].
template <class Form>
class DenseCellKernel {
 public:
  using Law = typename Form::Law;

  template <class Team, class Real>
  static LOBATTO_HD void run(const Team& team, const TermArguments& arguments, const Law& law, const Real* tables) {
    if (team.count() <= 0) return;
    All::for_each_input([&](auto field) { copy_data<decltype(field)>(team, arguments); });
    All::for_each_input([&](auto field) { gather<decltype(field)>(team, arguments); });
    finish_copies();
    barrier();

    if (thread_index() < team.count()) {
      Real sums[All::Outputs::width][Form::output_nodes] = {};
      LOBATTO_UNROLL
      for (int point = 0; point < points; ++point) at_point(team, arguments, law, tables, point, sums);
      All::for_each_output([&](auto field) { put_down<decltype(field)>(sums); });
    }
    barrier();
    All::for_each_output([&](auto field) { scatter<decltype(field)>(team, arguments); });
  }

 private:
  using All = DenseFields<Form>;
  static constexpr int cells = Form::cells;
  static constexpr int points = Form::points;

  template <class Real>
  struct OneCell {
    using Number = Real;
    Real at[1];
  };

  /// How many numbers a cell has of a field. The block's threads move them in as many rounds.
  template <class F>
  static constexpr int numbers = F::has_matrix                      ? F::nodes* F::components
                                 : F::kind == FieldKind::point_data ? points* F::width
                                                                    : F::width;
  static LOBATTO_HD unsigned dealt(int round) { return round * cells + thread_index(); }

  template <class F, class Real>
  static LOBATTO_HD Real* input_of(int cell) {
    return row_of_cell<Real, Form::InputOffsets::template At<F::index>::value, numbers<F>>(cell);
  }
  template <class F, class Real>
  static LOBATTO_HD Real* output_of(int cell) {
    return row_of_cell<Real, Form::OutputOffsets::template At<F::index>::value, numbers<F>>(cell);
  }

  template <class F, class Team>
  static LOBATTO_HD void copy_data(const Team& team, const TermArguments& arguments) {
    if constexpr (F::kind == FieldKind::cell_data || F::kind == FieldKind::point_data) {
      using Real = typename Team::Number;
      const Real* data = static_cast<const Real*>(arguments.inputs[F::index].data) + team.first() * numbers<F>;
      const unsigned total = team.count() * numbers<F>;
      LOBATTO_UNROLL
      for (int round = 0; round < numbers<F>; ++round)
        if (const unsigned item = dealt(round); item < total)
          start_copy(input_of<F, Real>(item / numbers<F>) + item % numbers<F>, data + item);
    }
  }

  template <class F, class Team>
  static LOBATTO_HD void gather(const Team& team, const TermArguments& arguments) {
    if constexpr (F::has_matrix) {
      using Real = typename Team::Number;
      Real values[numbers<F>];
      All::template gather_in_rounds<F, cells>(team, arguments, thread_index(), values);
      LOBATTO_UNROLL
      for (int round = 0; round < numbers<F>; ++round)
        input_of<F, Real>(dealt(round) / numbers<F>)[dealt(round) % numbers<F>] = values[round];
    }
  }

  template <class Team, class Real, class Sums>
  static LOBATTO_HD void at_point(const Team& team, const TermArguments& arguments, const Law& law, const Real* tables,
                                  int point, Sums& sums) {
    OneCell<Real> in[All::Inputs::width] = {};
    OneCell<Real> out[All::Outputs::width];
    All::for_each_input([&](auto field) {
      using F = decltype(field);
      const Real* own = input_of<F, Real>(thread_index());
      if constexpr (F::kind == FieldKind::cell_data) {
        LOBATTO_UNROLL
        for (int n = 0; n < F::width; ++n) in[F::first_number + n].at[0] = own[n];
      }
      for_each_entry<F>(tables, point, [&](int number, int node, int component, Real entry) {
        in[number].at[0] += entry * own[node * F::components + component];
      });
    });
    All::apply_law(team, arguments, law, tables, thread_index(), point, true, 0, in, out);
    All::for_each_output([&](auto field) {
      using F = decltype(field);
      for_each_entry<F>(tables, point, [&](int number, int node, int component, Real entry) {
        sums[F::first_number + component][node] += entry * out[number].at[0];
      });
    });
  }

  /// body(number of the law, node, component, entry) for the entries of a field's matrix at a point.
  template <class F, class Real, class Body>
  static LOBATTO_HD void for_each_entry(const Real* tables, int point, const Body& body) {
    if constexpr (F::has_matrix) {
      LOBATTO_UNROLL
      for (int n = 0; n < F::slots * F::nodes; ++n) {
        const Real entry = tables[F::table + point * F::slots * F::nodes + n];
        if (entry == 0) continue;
        LOBATTO_UNROLL
        for (int component = 0; component < F::components; ++component)
          body(F::first_number + component * F::slots + n / F::nodes, n % F::nodes, component, entry);
      }
    }
  }

  template <class F, class Real, int width, int nodes>
  static LOBATTO_HD void put_down(const Real (&sums)[width][nodes]) {
    LOBATTO_UNROLL
    for (int n = 0; n < numbers<F>; ++n)
      output_of<F, Real>(thread_index())[n] = sums[F::first_number + n % F::components][n / F::components];
  }

  template <class F, class Team>
  static LOBATTO_HD void scatter(const Team& team, const TermArguments& arguments) {
    using Real = typename Team::Number;
    All::template scatter_in_rounds<F, cells, numbers<F>>(team, arguments, thread_index(), [](unsigned place) {
      return output_of<F, Real>(place / numbers<F>)[place % numbers<F>];
    });
  }
};

}  // namespace lobatto::kernels
