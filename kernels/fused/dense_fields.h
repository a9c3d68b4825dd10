// What the fused kernels for cells without a tensor basis have in common.
//
// Their `Form` has: Law; points; InputBases and OutputBases, a DenseBasis for each field; and what the kernel itself
// asks for. Their tables are in memory, so that a kernel compiles as fast at any degree. The tables start with the
// rule, [weight, then each coordinate][point].
#pragma once

#include "kernels/law.h"
#include "kernels/oriented.h"

namespace lobatto::kernels {

template <int nodes_, Lookup lookup_, bool is_direct_, int table_>
struct DenseBasis {
  static constexpr int nodes = nodes_;  ///< 0 if the field is not nodal
  static constexpr Lookup lookup = lookup_;
  static constexpr bool is_direct = is_direct_;  ///< the field is values alone, and its nodes are the points
  static constexpr int table = table_;           ///< where its matrix starts in the tables
};

template <class Form>
class DenseFields {
 public:
  using Inputs = typename Form::Law::Inputs;
  using Outputs = typename Form::Law::Outputs;

  /// Field `i` of a side of the law, with its basis.
  template <class Side, class Bases, int i>
  struct Use : Side::template At<i>, Bases::template At<i> {
    static constexpr int index = i;
    static constexpr int first_number = Side::offset(i);
    static constexpr bool has_matrix = Bases::template At<i>::nodes > 0 && !Bases::template At<i>::is_direct;
  };
  template <int i>
  using Input = Use<Inputs, typename Form::InputBases, i>;
  template <int i>
  using Output = Use<Outputs, typename Form::OutputBases, i>;

  /// Both call body(Use) for each field.
  template <class Body>
  static LOBATTO_HD void for_each_input(const Body& body) {
    static_for<Inputs::size>([&](auto i) LOBATTO_INLINE { body(Input<decltype(i)::value>{}); });
  }
  template <class Body>
  static LOBATTO_HD void for_each_output(const Body& body) {
    static_for<Outputs::size>([&](auto i) LOBATTO_INLINE { body(Output<decltype(i)::value>{}); });
  }

  template <class F, class Team>
  static LOBATTO_HD auto gather(const Team& team, const TermArguments& arguments, int cell, int node, int component) {
    return team.template gather<F::nodes, F::components, F::lookup>(arguments.inputs[F::index], cell, node, component);
  }

  /// A GPU thread's share of the block's [cell][node][component], which is dealt to its `threads` in rounds. All loads
  /// are under way before the first is awaited. Spare places repeat the last number.
  template <class F, int threads, class Team, class T, int rounds>
  static LOBATTO_HD void gather_in_rounds(const Team& team, const TermArguments& arguments, int thread,
                                          T (&numbers)[rounds]) {
    const unsigned last = team.count() * F::nodes * F::components - 1;
    LOBATTO_UNROLL
    for (int round = 0; round < rounds; ++round) {
      const auto item = smaller<unsigned>(round * threads + thread, last);
      numbers[round] = gather<F>(team, arguments, 0, item / F::components, item % F::components);
    }
  }

  /// The way back, of number_at(place in that order).
  template <class F, int threads, int rounds, class Team, class NumberAt>
  static LOBATTO_HD void scatter_in_rounds(const Team& team, const TermArguments& arguments, unsigned thread,
                                           const NumberAt& number_at) {
    const FieldArgument& field = arguments.outputs[F::index];
    const unsigned total = team.count() * F::nodes * F::components;
    int entries[rounds];  // loaded first, since no load can move past a store
    LOBATTO_UNROLL
    for (int round = 0; round < rounds; ++round) {
      const unsigned item = round * threads + thread;
      entries[round] = item < total ? team.template entry<F::nodes, F::lookup>(field, 0, item / F::components) : -1;
    }
    LOBATTO_UNROLL
    for (int round = 0; round < rounds; ++round)
      if (const unsigned item = round * threads + thread; entries[round] >= 0)
        scatter_entry<F::lookup, typename Team::Number>(field, entries[round], F::components, item % F::components,
                                                        number_at(item));
  }

  template <class F, class Team>
  static LOBATTO_HD void scatter(const Team& team, const TermArguments& arguments, int cell, int node, int component,
                                 typename Team::Number value) {
    team.template scatter<F::nodes, F::components, F::lookup>(arguments.outputs[F::index], cell, node, component,
                                                              value);
  }

  template <class Team>
  static LOBATTO_HD void prefetch(const Team& team, const TermArguments& arguments) {
    for_each_input([&](auto field) LOBATTO_INLINE {
      using F = decltype(field);
      if constexpr (F::kind == FieldKind::point_data)
        team.template prefetch_point_data<Form::points * F::width>(arguments.inputs[F::index]);
    });
  }

  /// Spare cells repeat the team's last, so that the law sees valid numbers.
  template <class Team>
  static LOBATTO_HD int existing(const Team& team, int cell) {
    return smaller(cell, team.count() - 1);
  }

  /// The law for the `i`th of a thread's cells: from `in[number].at[i]`, which has the cell data and what the matrices
  /// give, to `out` likewise. Nothing is written to memory for a spare cell, nor for a point that is not `is_own`.
  template <class Team, class Entry, class Cells>
  static LOBATTO_HD void apply_law(const Team& team, const TermArguments& arguments, const typename Form::Law& law,
                                   const Entry* tables, int cell, int point, bool is_own, int i, const Cells* in,
                                   Cells* out) {
    typename Cells::Number inputs[Inputs::width];
    typename Cells::Number outputs[Outputs::width];
    LOBATTO_UNROLL
    for (int n = 0; n < Inputs::width; ++n) inputs[n] = in[n].at[i];
    read_point(team, arguments, tables, existing(team, cell), point, inputs);
    evaluate_law(law, inputs, outputs);
    if (is_own && cell < team.count()) write_point(team, arguments, cell, point, outputs);
    LOBATTO_UNROLL
    for (int n = 0; n < Outputs::width; ++n) out[n].at[i] = outputs[n];
  }

 private:
  /// Fills in those of the law's inputs that come straight from memory.
  template <class Team, class Entry, class T>
  static LOBATTO_HD void read_point(const Team& team, const TermArguments& arguments, const Entry* tables, int cell,
                                    int point, T* inputs) {
    for_each_input([&](auto field) LOBATTO_INLINE {
      using F = decltype(field);
      LOBATTO_UNROLL
      for (int n = 0; n < F::width; ++n) {
        T& number = inputs[F::first_number + n];
        if constexpr (F::kind == FieldKind::point_data) {
          number = team.template point_datum<Form::points, F::width>(arguments.inputs[F::index], cell, point, n);
        } else if constexpr (F::kind == FieldKind::weight) {
          number = team.table_entry(tables + n * Form::points + point);
        } else if constexpr (F::is_direct) {
          number = gather<F>(team, arguments, cell, point, n);
        }
      }
    });
  }

  /// Writes those of the law's outputs that go straight to memory.
  template <class Team, class T>
  static LOBATTO_HD void write_point(const Team& team, const TermArguments& arguments, int cell, int point,
                                     const T* outputs) {
    for_each_output([&](auto field) LOBATTO_INLINE {
      using F = decltype(field);
      LOBATTO_UNROLL
      for (int n = 0; n < F::width; ++n) {
        const typename Team::Number number = outputs[F::first_number + n];
        if constexpr (F::kind == FieldKind::point_data) {
          team.template set_point_datum<Form::points, F::width>(arguments.outputs[F::index], cell, point, n, number);
        } else if constexpr (F::is_direct) {
          scatter<F>(team, arguments, cell, point, n, number);
        }
      }
    });
  }
};

}  // namespace lobatto::kernels
