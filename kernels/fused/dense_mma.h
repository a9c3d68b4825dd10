// The fused kernel for cells without a tensor basis on FP64 matrix cores, in FP64 whatever the precision.
//
// A warp takes 16 cells through its products, and each thread holds every fourth point, or node, of one or two of them.
// What the first product gives is laid out as the second needs it, so the numbers at the points never leave the
// registers. Those at the nodes pass through shared memory, so that neighbouring threads gather and scatter
// neighbouring nodes. Several warps may share the points of the same cells; their sums meet in the scatter.
#pragma once

#include "kernels/fused/dense_fields.h"
#include "kernels/gpu/mma.h"
#include "kernels/gpu/team.h"

namespace lobatto::kernels {

/// A GpuTeam that keeps point data in the cache: a warp reads four numbers of a row at a time, and returns for the
/// next.
template <class Team>
struct MmaTeam : Team {
  using Team::first;
  using Team::Team;

  template <int points, int width>
  LOBATTO_HD double point_datum(const FieldArgument& field, int cell, int point, int number) const {
    const auto* data = static_cast<const typename Team::Number*>(field.data) + first() * points * width;
    return load_constant(data + (cell * width + number) * points + point);
  }
};

/// `Form` also has: Cores, of kernels/gpu/mma.h; a block's cells; shares, the warps that have the same cells;
/// output_nodes, the most of any output with a matrix; and InputOffsets and OutputOffsets, an Int for each field. There
/// a field's [cell][node][component] starts in shared memory; an output has one for each share. The matrices are cut
/// into pieces with an entry for each thread of a warp. A tile is the 8 or 16 results of one product: an input's pieces
/// are [tile of points][slot][4 nodes], and an output's [4 points][slot][tile of nodes].
template <class Form>
class DenseMmaKernel {
 public:
  using Law = typename Form::Law;

  template <class Team>
  static LOBATTO_HD void run(const Team& team, const TermArguments& arguments, const Law& law, const double* tables) {
    if (team.count() <= 0) return;
    All::prefetch(team, arguments);
    Numbers cell_data[input_width];
    All::for_each_input([&](auto field) { start<decltype(field)>(team, arguments, cell_data); });
    barrier();

    Sums sums = {};
    constexpr int whole_tiles = (points + 3) / 4 / fours;
    constexpr int last_steps = (points + 3) / 4 % fours;
    LOBATTO_NO_UNROLL
    for (int tile = share(); tile < whole_tiles; tile += shares)
      at_points<fours>(team, arguments, law, tables, tile, cell_data, sums);
    if (last_steps > 0 && whole_tiles % shares == share())
      at_points<last_steps>(team, arguments, law, tables, whole_tiles, cell_data, sums);

    barrier();  // the outputs take the inputs' place
    All::for_each_output([&](auto field) { put_down<decltype(field)>(sums); });
    barrier();
    All::for_each_output([&](auto field) { finish<decltype(field)>(team, arguments); });
  }

 private:
  using All = DenseFields<Form>;
  using Cores = typename Form::Cores;
  using Numbers = typename Cores::Numbers;
  static constexpr int warp = Cores::lanes;
  static constexpr int thread_cells = Cores::thread_cells;
  static constexpr int fours = Cores::fours;  ///< of a tile
  static constexpr int cells = Form::cells;
  static constexpr int shares = Form::shares;
  static constexpr int threads = cells / 16 * shares * warp;
  static constexpr int points = Form::points;
  static constexpr int input_width = All::Inputs::width;
  static constexpr int output_width = All::Outputs::width;

  template <int nodes>
  static constexpr int tiles_of = (nodes + 4 * fours - 1) / (4 * fours);

  /// [first number of the field + component][four nodes]. Only the entries in use get registers.
  using Sums = Numbers[output_width][larger(1, tiles_of<Form::output_nodes>* fours)];

  static LOBATTO_HD int lane() { return threadIdx.x % warp; }
  static LOBATTO_HD int share() { return threadIdx.x / warp % shares; }
  static LOBATTO_HD int own_cell(int i) { return threadIdx.x / (warp * shares) * 16 + Cores::cell(i); }
  /// This thread's node, or point, among the four that make up `step`.
  static LOBATTO_HD int own(int step) { return 4 * step + Cores::quarter(); }

  template <class F>
  static constexpr int cell_stride = F::nodes* F::components | (Cores::pads_cells ? 1 : 0);

  /// Where a place of the block's [cell][node][component] lies once the cells are padded.
  template <class F>
  static LOBATTO_HD unsigned padded(unsigned place) {
    constexpr int numbers = F::nodes * F::components;
    return place + place / numbers * (cell_stride<F> - numbers);
  }

  template <class F>
  static LOBATTO_HD double* input_of(int cell) {
    return shared_memory<double>() + Form::InputOffsets::template At<F::index>::value + cell * cell_stride<F>;
  }
  template <class F>
  static LOBATTO_HD double* output_of(int cell, int of_share) {
    return shared_memory<double>() + Form::OutputOffsets::template At<F::index>::value +
           (of_share * cells + cell) * cell_stride<F>;
  }

  /// A field's numbers at the nodes of all the block's cells are dealt to its threads in this many rounds.
  template <class F>
  static constexpr int rounds = (cells * F::nodes * F::components + threads - 1) / threads;
  static LOBATTO_HD unsigned dealt(int round) { return round * threads + threadIdx.x; }

  template <class F, class Team>
  static LOBATTO_HD void start(const Team& team, const TermArguments& arguments, Numbers* cell_data) {
    if constexpr (F::kind == FieldKind::cell_data) {
      LOBATTO_UNROLL
      for (int n = 0; n < thread_cells * F::width; ++n)
        cell_data[F::first_number + n / thread_cells].at[n % thread_cells] = team.template cell_datum<F::width>(
            arguments.inputs[F::index], All::existing(team, own_cell(n % thread_cells)), n / thread_cells);
    } else if constexpr (F::has_matrix) {
      constexpr int room = cells * F::nodes * F::components;
      double numbers[rounds<F>];
      All::template gather_in_rounds<F, threads>(team, arguments, threadIdx.x, numbers);
      LOBATTO_UNROLL
      for (int round = 0; round < rounds<F>; ++round)
        if ((round + 1) * threads <= room || dealt(round) < room)
          input_of<F>(0)[padded<F>(dealt(round))] = numbers[round];
    }
  }

  template <class F>
  static LOBATTO_HD void put_down(const Sums& sums) {
    if constexpr (F::has_matrix) {
      LOBATTO_UNROLL
      for (int component = 0; component < F::components; ++component) {
        LOBATTO_UNROLL
        for (int n = 0; n < (F::nodes + 3) / 4 * thread_cells; ++n)
          if (const int step = n / thread_cells, i = n % thread_cells; own(step) < F::nodes)
            output_of<F>(own_cell(i), share())[own(step) * F::components + component] =
                F::slots > 0 ? sums[F::first_number + component][step].at[i] : 0;
      }
    }
  }

  template <class F, class Team>
  static LOBATTO_HD void finish(const Team& team, const TermArguments& arguments) {
    if constexpr (F::has_matrix) {
      const FieldArgument& field = arguments.outputs[F::index];
      if constexpr (has_slots && F::components == 1)
        if (field.sources) return finish_merged<F, typename Team::Number>(field);
      All::template scatter_in_rounds<F, threads, rounds<F>>(team, arguments, threadIdx.x,
                                                             [](unsigned place) { return total_at<F>(place); });
    }
  }

  /// Writes one number for each node of the block, by a table of src/operators/merged_table.h.
  template <class F, class Real>
  static LOBATTO_HD void finish_merged(const FieldArgument& field) {
    const Index first = Index{block_index()} * rounds<F> * threads;
    int nodes[rounds<F>];
    unsigned sources[rounds<F>];
    LOBATTO_UNROLL
    for (int round = 0; round < rounds<F>; ++round) {
      nodes[round] = load_constant(field.nodes + first + dealt(round));
      sources[round] = load_constant(field.sources + first + dealt(round));
    }
    double sum = 0;
    LOBATTO_UNROLL
    for (int round = 0; round < rounds<F>; ++round) {
      sum += total_at<F>(sources[round]);
      if (nodes[round] < 0) continue;
      scatter<Real>(field, nodes[round], 1, 0, sum);
      sum = 0;
    }
  }

  /// At a place in the block's [cell][node][component], over the warps that share the cell.
  template <class F>
  static LOBATTO_HD double total_at(unsigned place) {
    double sum = output_of<F>(0, 0)[padded<F>(place)];
    LOBATTO_UNROLL
    for (int other = 1; other < shares; ++other) sum += output_of<F>(0, other)[padded<F>(place)];
    return sum;
  }

  /// The first `steps` fours of the points of a tile.
  template <int steps, class Team>
  static LOBATTO_HD void at_points(const Team& team, const TermArguments& arguments, const Law& law,
                                   const double* tables, int tile, const Numbers* cell_data, Sums& sums) {
    Numbers in[fours * input_width] = {};  // [four][number]
    All::for_each_input([&](auto field) { multiply<decltype(field)>(tables, tile, cell_data, in); });
    LOBATTO_UNROLL
    for (int four = 0; four < steps; ++four) {
      const int step = fours * tile + four;
      Numbers out[output_width];
      LOBATTO_UNROLL
      for (int i = 0; i < thread_cells; ++i)
        All::apply_law(team, arguments, law, tables, own_cell(i), smaller(own(step), points - 1), own(step) < points, i,
                       in + four * input_width, out);
      All::for_each_output([&](auto field) { multiply_back<decltype(field)>(tables, step, out, sums); });
    }
  }

  template <class F>
  static LOBATTO_HD void multiply(const double* tables, int tile, const Numbers* cell_data, Numbers* in) {
    if constexpr (F::kind == FieldKind::cell_data) {
      LOBATTO_UNROLL
      for (int n = 0; n < fours * F::width; ++n)
        in[n / F::width * input_width + F::first_number + n % F::width] = cell_data[F::first_number + n % F::width];
    } else if constexpr (F::has_matrix) {
      constexpr int steps = (F::nodes + 3) / 4;
      const double* pieces = tables + F::table + tile * F::slots * steps * warp + lane();
      LOBATTO_UNROLL
      for (int step = 0; step < steps; ++step) {
        const int node = smaller(own(step), F::nodes - 1);
        LOBATTO_UNROLL
        for (int n = 0; n < F::width; ++n) {
          const int place = node * F::components + n / F::slots;
          Numbers numbers;
          LOBATTO_UNROLL
          for (int i = 0; i < thread_cells; ++i) numbers.at[i] = input_of<F>(own_cell(i))[place];
          Cores::template multiply<input_width>(numbers, load_constant(pieces + (n % F::slots * steps + step) * warp),
                                                in + F::first_number + n);
        }
      }
    }
  }

  template <class F>
  static LOBATTO_HD void multiply_back(const double* tables, int step, const Numbers* out, Sums& sums) {
    if constexpr (F::has_matrix) {
      constexpr int tiles = tiles_of<F::nodes>;
      const double* pieces = tables + F::table + step * F::slots * tiles * warp + lane();
      LOBATTO_UNROLL
      for (int n = 0; n < F::slots * tiles; ++n) {
        const double piece = load_constant(pieces + n * warp);
        LOBATTO_UNROLL
        for (int component = 0; component < F::components; ++component)
          Cores::template multiply<1>(out[F::first_number + component * F::slots + n / tiles], piece,
                                      sums[F::first_number + component] + n % tiles * fours);
      }
    }
  }
};

}  // namespace lobatto::kernels
