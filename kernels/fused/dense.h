// The fused kernel for cells without a tensor basis, on GPUs and CPUs alike.
//
// A basis is one matrix, applied as a small matrix product with the cells as columns. The scratch is rows of one number
// for each of the team's cells. The stages are: gather; for each tile of points, multiply and apply the law, then
// multiply back and add; scatter. A thread keeps a few cells times a few points, or nodes, in registers: a GPU spreads
// each entry of a matrix over several cells, and a CPU each pack of cells over several entries.
#pragma once

#include "kernels/fused/dense_fields.h"

namespace lobatto::kernels {

/// A field's place in the kernel (src/backends/fused/dense_layout.h).
template <int first_row_, int first_point_row_, int thread_nodes_>
struct DensePlace {
  static constexpr int first_row = first_row_;              ///< of [node][component], or of its cell data
  static constexpr int first_point_row = first_point_row_;  ///< of an output's [component][slot][point of the tile]
  static constexpr int thread_nodes = thread_nodes_;        ///< of an output
};

/// `Form` also has: InputOffsets and OutputOffsets; thread_cells, thread_points, tile_points, and row_stride.
/// An input's matrix is [panel of points][node][slot][point], and an output's [panel of nodes][point][slot][node]. A
/// panel is what is read side by side: one thread's share on a CPU, and all threads' on a GPU.
template <class Form>
class DenseKernel {
 public:
  using Law = typename Form::Law;

  template <class Team, class Real>
  static LOBATTO_HD void run(const Team& team, const TermArguments& arguments, const Law& law, const Real* tables) {
    All::prefetch(team, arguments);
    All::for_each_input([&](auto field) LOBATTO_INLINE { start<decltype(field)>(team, arguments); });
    team.synchronize();
    LOBATTO_NO_UNROLL
    for (int first = 0; first < points; first += tile_points) {
      team.template for_each<tile_points / thread_points, 1, thread_cells>(
          [&](int cell, int group, int /*unused*/) LOBATTO_INLINE {
            if (first + group * thread_points < points)
              at_points(team, arguments, law, tables, cell, first, group * thread_points);
          });
      team.synchronize();
      All::for_each_output([&](auto field) LOBATTO_INLINE { multiply_back<decltype(field)>(team, tables, first); });
      team.synchronize();
    }
    All::for_each_output([&](auto field) LOBATTO_INLINE { finish<decltype(field)>(team, arguments); });
  }

 private:
  using All = DenseFields<Form>;
  template <class F>
  using InputOffset = typename Form::InputOffsets::template At<F::index>;
  template <class F>
  using OutputOffset = typename Form::OutputOffsets::template At<F::index>;
  static constexpr int points = Form::points;
  static constexpr int tile_points = Form::tile_points;
  static constexpr int thread_points = Form::thread_points;
  static constexpr int thread_cells = Form::thread_cells;

  /// A number for each of a thread's cells, aligned for the widest access to shared memory.
  template <class T>
  struct alignas(larger(alignof(T), smaller(sizeof(T) * thread_cells, sizeof(double[2])))) Cells {
    using Number = T;
    T at[thread_cells];

    template <class Real>
    LOBATTO_HD void add(Real factor, const Cells& other) {
      LOBATTO_UNROLL
      for (int i = 0; i < thread_cells; ++i) at[i] += T(factor) * other.at[i];
    }
  };

  template <class Team>
  static LOBATTO_HD auto& row(const Team& team, int number, int cell) {
    return *reinterpret_cast<Cells<typename Team::Number>*>(team.scratch() + number * Form::row_stride + cell);
  }

  template <class F, class Team>
  static LOBATTO_HD void start(const Team& team, const TermArguments& arguments) {
    if constexpr (F::has_matrix || F::kind == FieldKind::cell_data) {
      team.template for_each<F::components, larger(1, F::nodes + 0), thread_cells>([&](int cell, int component,
                                                                                       int node) LOBATTO_INLINE {
        Cells<typename Team::Number> numbers;
        LOBATTO_UNROLL
        for (int i = 0; i < thread_cells; ++i) {
          if constexpr (F::has_matrix) {
            numbers.at[i] = All::template gather<F>(team, arguments, All::existing(team, cell + i), node, component);
          } else {
            numbers.at[i] = team.template cell_datum<F::width>(arguments.inputs[F::index],
                                                               All::existing(team, cell + i), component);
          }
        }
        row(team, InputOffset<F>::first_row + node * F::components + component, cell) = numbers;
      });
    }
  }

  template <class F, class Team>
  static LOBATTO_HD void finish(const Team& team, const TermArguments& arguments) {
    if constexpr (F::has_matrix) {
      team.template for_each<F::components, F::nodes, thread_cells>(
          [&](int cell, int component, int node) LOBATTO_INLINE {
            const auto numbers = row(team, OutputOffset<F>::first_row + node * F::components + component, cell);
            LOBATTO_UNROLL
            for (int i = 0; i < thread_cells; ++i)
              if (cell + i < team.count())
                All::template scatter<F>(team, arguments, cell + i, node, component, numbers.at[i]);
          });
    }
  }

  /// One thread's points, from `local` on in the tile that starts at `first`.
  template <class Team, class Real>
  static LOBATTO_HD void at_points(const Team& team, const TermArguments& arguments, const Law& law, const Real* tables,
                                   int cell, int first, int local) {
    using T = typename Team::Number;
    Cells<T> in[thread_points][All::Inputs::width] = {};
    All::for_each_input([&](auto field)
                            LOBATTO_INLINE { multiply<decltype(field)>(team, tables, cell, first, local, in); });

    LOBATTO_UNROLL
    for (int j = 0; j < thread_points; ++j) {
      const int point = first + local + j;
      if (j > 0 && points % thread_points != 0 && point >= points) break;
      Cells<T> out[All::Outputs::width];
      apply_law(team, arguments, law, tables, cell, point, in[j], out);
      All::for_each_output([&](auto field) LOBATTO_INLINE {
        using F = decltype(field);
        LOBATTO_UNROLL
        for (int n = 0; n < (F::has_matrix ? F::width : 0); ++n)
          row(team, OutputOffset<F>::first_point_row + n * tile_points + local + j, cell) = out[F::first_number + n];
      });
    }
  }

  template <class Team, class Real, class T>
  static LOBATTO_HD void apply_law(const Team& team, const TermArguments& arguments, const Law& law, const Real* tables,
                                   int cell, int point, Cells<T>* in, Cells<T>* out) {
    All::for_each_input([&](auto field) LOBATTO_INLINE {
      using F = decltype(field);
      LOBATTO_UNROLL
      for (int n = 0; n < (F::kind == FieldKind::cell_data ? F::width : 0); ++n)
        in[F::first_number + n] = row(team, InputOffset<F>::first_row + n, cell);
    });
    LOBATTO_UNROLL
    for (int i = 0; i < thread_cells; ++i)
      All::apply_law(team, arguments, law, tables, cell + i, point, true, i, in, out);
  }

  template <class F, class Team, class Real, class Sums>
  static LOBATTO_HD void multiply(const Team& team, const Real* tables, int cell, int first, int local, Sums& in) {
    if constexpr (F::has_matrix) {
      constexpr int panel = Team::is_gpu ? tile_points : thread_points;
      const int within = Team::is_gpu ? local : 0;
      const Real* entries = tables + F::table + (first + local - within) * F::nodes * F::slots + within;
      LOBATTO_PARTLY_UNROLL
      for (int node = 0; node < F::nodes; ++node) {
        LOBATTO_UNROLL
        for (int component = 0; component < F::components; ++component) {
          const auto numbers = row(team, InputOffset<F>::first_row + node * F::components + component, cell);
          LOBATTO_UNROLL
          for (int slot = 0; slot < F::slots; ++slot) {
            LOBATTO_UNROLL
            for (int j = 0; j < thread_points; ++j)
              in[j][F::first_number + component * F::slots + slot].add(
                  team.table_entry(entries + (node * F::slots + slot) * panel + j), numbers);
          }
        }
      }
    }
  }

  /// Adds the share of the tile that starts at `first` to an output's rows.
  template <class F, class Team, class Real>
  static LOBATTO_HD void multiply_back(const Team& team, const Real* tables, int first) {
    if constexpr (F::has_matrix) {
      using Place = OutputOffset<F>;
      constexpr int nodes = Place::thread_nodes;
      constexpr int groups = (F::nodes + nodes - 1) / nodes;
      constexpr int panel = Team::is_gpu ? groups * nodes : nodes;
      const int count = points % tile_points == 0 ? tile_points : smaller(points - first, tile_points + 0);
      team.template for_each<groups, F::components, thread_cells>(
          [&](int cell, int group, int component) LOBATTO_INLINE {
            const Real* entries =
                tables + F::table + first * F::slots * panel + group * nodes * (Team::is_gpu ? 1 : points * F::slots);
            const int first_point_row = Place::first_point_row + component * F::slots * tile_points;
            const int first_row = Place::first_row + group * nodes * F::components + component;
            Cells<typename Team::Number> sums[nodes] = {};
            LOBATTO_UNROLL
            for (int j = 0; j < nodes; ++j)
              if (first > 0) sums[j] = row(team, first_row + j * F::components, cell);
            LOBATTO_PARTLY_UNROLL
            for (int point = 0; point < count; ++point) {
              LOBATTO_UNROLL
              for (int slot = 0; slot < F::slots; ++slot) {
                const auto numbers = row(team, first_point_row + slot * tile_points + point, cell);
                LOBATTO_UNROLL
                for (int j = 0; j < nodes; ++j)
                  sums[j].add(team.table_entry(entries + (point * F::slots + slot) * panel + j), numbers);
              }
            }
            LOBATTO_UNROLL
            for (int j = 0; j < nodes; ++j) row(team, first_row + j * F::components, cell) = sums[j];
          });
    }
  }
};

}  // namespace lobatto::kernels
