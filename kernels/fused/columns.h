// The fused kernel for hexahedra whose law works its geometry out from a few numbers for each cell. Such a term is
// bound by arithmetic and by the scratch's bandwidth, not by memory, and this kernel needs less of both than tensor.h.
//
// A thread gathers a column of nodes along z and turns it into modes (line_modes.h), while it is one small array. Each
// mode's plane is then taken to the points along x and y, which gives three arrays: values, and derivatives along x and
// y. A thread applies the law along a column of points, a mirrored pair at a time, so that it holds few numbers. The
// way back is the transpose, with the rule's weights in its tables.
#pragma once

#include "kernels/fused/line_modes.h"
#include "kernels/fused/node_columns.h"
#include "kernels/law.h"

namespace lobatto::kernels {

/// `Form` has: Law, with an AlongZ (kernels/law.h); the line bases Trial and Test; the rule, and the places of cell
/// data and rule in the scratch, as in tensor.h; the strides of src/backends/fused/column_layout.h; and two lists of
/// where the threads' work starts in the scratch. If it `takes_whole_planes`, First lists planes. Otherwise First lists
/// the lines along y and Second those along x, which costs two more barriers but fewer registers.
template <class Form>
class ColumnKernel {
 public:
  using Law = typename Form::Law;

  template <class Team>
  static LOBATTO_HD void run(const Team& team, const TermArguments& arguments, const Law& /*law*/) {
    team.template fetch_rule<Form, q>();
    team.template fetch_cell_data<Cell::width>(arguments.inputs[1],
                                               [&](int cell) LOBATTO_INLINE { return cell_data_of(team, cell); });
    team.template looking_ahead<p * p * p, components>(arguments.inputs[0],
                                                       [&]() LOBATTO_INLINE { gather(team, arguments.inputs[0]); });
    const auto first = team.template share_of<typename Form::First>();
    const auto second = team.template share_of<typename Form::Second>();
    team.synchronize();
    if constexpr (Form::takes_whole_planes) {
      team.for_each_listed(first, [](auto* place) LOBATTO_INLINE { forward_plane(place); });
    } else {
      team.for_each_listed(first, [](auto* place) LOBATTO_INLINE { forward_y(place); });
      team.synchronize();
      team.for_each_listed(second, [](auto* place) LOBATTO_INLINE { forward_x(place); });
    }
    team.synchronize_with_fetches();
    team.template for_each<q, q>([&](int cell, int x, int y) LOBATTO_INLINE { along_z(team, cell, x, y); });
    team.synchronize();
    const NodeColumns<Team, p, p, p, components, Test::lookup> outputs(team, arguments.outputs[0]);
    if constexpr (Form::takes_whole_planes) {
      team.for_each_listed(first, [](auto* place) LOBATTO_INLINE { backward_plane(place); });
    } else {
      team.for_each_listed(second, [](auto* place) LOBATTO_INLINE { backward_x(place); });
      team.synchronize();
      team.for_each_listed(first, [](auto* place) LOBATTO_INLINE { backward_y(place); });
    }
    team.synchronize();
    outputs.scatter([&](int cell, int component, int x, int y) LOBATTO_INLINE {
      return from_modes<Test>(load_line<p>(nodes_of(team, cell, component, x, y), Form::mode_stride));
    });
  }

 private:
  using Trial = typename Form::Trial;
  using Test = typename Form::Test;
  using U = typename Law::Inputs::template At<0>;
  using Cell = typename Law::Inputs::template At<1>;
  static constexpr int p = Trial::nodes;
  static constexpr int q = Trial::points;
  static constexpr int components = U::components;
  template <int pair>
  static constexpr int sides = 2 * pair + 1 < q ? 2 : 1;  ///< how many points the pair has
  static constexpr int row = Form::y_stride;
  static constexpr int along_x = Form::array_stride;  ///< where that derivative is, from the value
  static constexpr int along_y = 2 * Form::array_stride;

  template <class Team>
  static LOBATTO_HD auto* column_of(const Team& team, int cell, int component, int x, int y) {
    return team.scratch() + cell * Form::cell_stride + component * Form::component_stride + y * row + x;
  }

  template <class Team>
  static LOBATTO_HD auto* cell_data_of(const Team& team, int cell) {
    return team.scratch() + Form::cell_data_offset + cell * Form::cell_data_stride;
  }

  template <class Team>
  static LOBATTO_HD auto* nodes_of(const Team& team, int cell, int component, int x, int y) {
    return column_of(team, cell, component, x, 0) + y * Form::node_y_stride;
  }

  template <class Team>
  static LOBATTO_HD void gather(const Team& team, const FieldArgument& field) {
    const NodeColumns<Team, p, p, p, components, Trial::lookup> columns(team, field);
    columns.gather([&](int cell, int component, int x, int y, const auto& line) LOBATTO_INLINE {
      store_line(to_modes<Trial>(line), nodes_of(team, cell, component, x, y), Form::mode_stride);
    });
  }

  template <class T>
  static LOBATTO_HD void forward_y(T* place) {
    const auto line = load_line<p>(place, row);
    store_line(interpolate<Trial>(line), place, row);
    store_line(differentiate<Trial>(line), place + along_y, row);
  }

  template <class T>
  static LOBATTO_HD void forward_x(T* place) {
    const auto line = load_line<p>(place, 1);
    const auto slopes = load_line<p>(place + along_y, 1);
    store_line(interpolate<Trial>(line), place, 1);
    store_line(differentiate<Trial>(line), place + along_x, 1);
    store_line(interpolate<Trial>(slopes), place + along_y, 1);
  }

  /// Lines go back by the tables that they came by, which spares the cache of constants. The law has their weights.
  template <class T>
  static LOBATTO_HD void backward_x(T* place) {
    const auto line = integrate<Trial, true, true>(load_line<q>(place, 1), load_line<q>(place + along_x, 1));
    const auto slopes = load_line<q>(place + along_y, 1);
    store_line(line, place, 1);
    store_line(integrate<Trial, /*uses_values=*/true, /*uses_derivatives=*/false>(slopes, slopes), place + along_y, 1);
  }

  template <class T>
  static LOBATTO_HD void backward_y(T* place) {
    store_line(integrate<Trial, true, true>(load_line<q>(place, row), load_line<q>(place + along_y, row)), place, row);
  }

  /// The plane goes to modes along x, and then a pair of its rows at a time to the points.
  template <class T>
  static LOBATTO_HD void forward_plane(T* place) {
    Line<T, p> folded[p];  // [mode along x], along y
    LOBATTO_UNROLL
    for (int y = 0; y < p; ++y) {
      const auto modes = to_modes<Trial>(load_line<p>(place + y * Form::node_y_stride, 1));
      LOBATTO_UNROLL
      for (int i = 0; i < p; ++i) folded[i][y] = modes[i];
    }
    LOBATTO_UNROLL
    for (int i = 0; i < p; ++i) folded[i] = fold(folded[i]);

    for_each_pair<q>([&](auto number) LOBATTO_INLINE {
      constexpr int pair = decltype(number)::value;
      Line<T, p> values[2], slopes[2];
      LOBATTO_UNROLL
      for (int i = 0; i < p; ++i) {
        const Mirrored<T> value = multiply_at<q, /*swaps_halves=*/false, pair>(Trial::values(), folded[i]);
        const Mirrored<T> slope = multiply_at<q, /*swaps_halves=*/true, pair>(Trial::derivatives(), folded[i]);
        LOBATTO_UNROLL
        for (int side = 0; side < 2; ++side) {
          values[side][i] = value[side];
          slopes[side][i] = slope[side];
        }
      }
      LOBATTO_UNROLL
      for (int side = 0; side < sides<pair>; ++side) {
        T* start = place + point_of(q, pair, side) * row;
        store_interpolated(values[side], start);
        store_line(to_points<q, /*swaps_halves=*/true>(Trial::mode_derivatives(), values[side]), start + along_x, 1);
        store_interpolated(slopes[side], start + along_y);
      }
    });
  }

  template <class T>
  static LOBATTO_HD void backward_plane(T* place) {
    Line<T, p> folded[p];
    LOBATTO_UNROLL
    for (int i = 0; i < p; ++i) folded[i] = empty_sums<T, p>();

    for_each_pair<q>([&](auto number) LOBATTO_INLINE {
      constexpr int pair = decltype(number)::value;
      constexpr int last = sides<pair> - 1;
      Line<T, p> values[2], slopes[2];
      LOBATTO_UNROLL
      for (int side = 0; side <= last; ++side) {
        const T* start = place + point_of(q, pair, side) * row;
        values[side] = load_integrated(start);
        multiply_folded<0, p, /*swaps_halves=*/true, /*transposed=*/true, /*adds=*/true>(
            Test::mode_derivatives(), fold(load_line<q>(start + along_x, 1)), values[side]);
        slopes[side] = load_integrated(start + along_y);
      }
      LOBATTO_UNROLL
      for (int i = 0; i < p; ++i) {
        add_transposed_at<q, false, pair>(Test::values(), Mirrored<T>{{values[0][i], values[last][i]}}, folded[i]);
        add_transposed_at<q, true, pair>(Test::derivatives(), Mirrored<T>{{slopes[0][i], slopes[last][i]}}, folded[i]);
      }
    });

    LOBATTO_UNROLL
    for (int y = 0; y < p; ++y) {
      Line<T, p> modes;
      LOBATTO_UNROLL
      for (int i = 0; i < p; ++i) modes[i] = unfolded_at(folded[i], y);
      store_line(from_modes<Test>(modes), place + y * Form::node_y_stride, 1);
    }
  }

  template <class T>
  static LOBATTO_HD void store_interpolated(const Line<T, p>& modes, T* start) {
    for_each_pair<q>([&](auto number) LOBATTO_INLINE {
      constexpr int pair = decltype(number)::value;
      const Mirrored<T> values = interpolate_modes<Trial, pair, T>([&](int i) LOBATTO_INLINE { return modes[i]; });
      LOBATTO_UNROLL
      for (int side = 0; side < sides<pair>; ++side) start[point_of(q, pair, side)] = values[side];
    });
  }

  template <class T>
  static LOBATTO_HD Line<T, p> load_integrated(const T* start) {
    Line<T, p> modes;
    T inner = 0;
    for_each_pair<q>([&](auto number) LOBATTO_INLINE {
      constexpr int pair = decltype(number)::value;
      integrate_modes<Test, pair>(Mirrored<T>{{start[pair], start[q - 1 - pair]}}, inner,
                                  [&](int i, T mode) LOBATTO_INLINE { modes[i] = mode; });
    });
    return modes;
  }

  /// What a thread keeps of one component along its column.
  template <class T>
  struct Column {
    T* place;
    Line<T, p> modes;  ///< of the values
    Line<T, p> sums;   ///< and of what the law gives for them and their derivative along z
    T inner[3];        ///< of integrate_modes, for each array
  };

  template <class Team>
  static LOBATTO_HD void along_z(const Team& team, int cell, int x, int y) {
    using T = typename Team::Number;
    // What does not change along the column is the same expression at each point, so the compiler works it out once.
    T in[2][Law::Inputs::width];
    LOBATTO_UNROLL
    for (int side = 0; side < 2; ++side) {
      LOBATTO_UNROLL
      for (int n = 0; n < Cell::width; ++n) in[side][U::width + n] = cell_data_of(team, cell)[n];
      in[side][weight] =
          Form::takes_whole_planes ? 1 : team.template weight<Form, q>(x) * team.template weight<Form, q>(y);
      in[side][weight + 1] = team.template coordinate<Form, q>(x);
      in[side][weight + 2] = team.template coordinate<Form, q>(y);
    }
    Column<T> columns[components];
    LOBATTO_UNROLL
    for (int c = 0; c < components; ++c) {
      T* place = column_of(team, cell, c, x, y);
      columns[c] = {place, load_line<p>(place, Form::mode_stride), empty_sums<T, p>(), {0, 0, 0}};
    }

    for_each_pair<q>([&](auto number) LOBATTO_INLINE {
      constexpr int pair = decltype(number)::value;
      constexpr int last = sides<pair> - 1;
      T out[2][U::width];
      LOBATTO_UNROLL
      for (int c = 0; c < components; ++c) read_pair<pair>(columns[c], in[0] + c * U::slots, in[1] + c * U::slots);
      LOBATTO_UNROLL
      for (int side = 0; side <= last; ++side) {
        in[side][weight + 3] = Trial::coordinates()[point_of(q, pair, side)];
        evaluate_law(typename Law::AlongZ{}, in[side], out[side]);
      }
      LOBATTO_UNROLL
      for (int c = 0; c < components; ++c)
        write_pair<pair>(columns[c], out[0] + c * U::slots, out[last] + c * U::slots);
    });
    LOBATTO_UNROLL
    for (int c = 0; c < components; ++c) store_line(columns[c].sums, columns[c].place, Form::mode_stride);
  }

  static constexpr int weight = U::width + Cell::width;      ///< its place among the law's inputs
  static constexpr int first_array = U::has_values ? 0 : 1;  ///< a component's first slot is that array's

  template <int pair, class T>
  static LOBATTO_HD void read_pair(const Column<T>& column, T* left, T* right) {
    LOBATTO_UNROLL
    for (int array = first_array; array < 4; ++array) {
      const auto mode = [&](int i) LOBATTO_INLINE {
        return array == 0 ? column.modes[i] : column.place[array * Form::array_stride + i * Form::mode_stride];
      };
      const Mirrored<T> numbers =
          array < 3 ? interpolate_modes<Trial, pair, T>(mode)
                    : multiply_at<q, /*swaps_halves=*/true, pair>(Trial::mode_derivatives(), column.modes);
      left[array - first_array] = numbers[0];
      right[array - first_array] = numbers[1];
    }
  }

  template <int pair, class T>
  static LOBATTO_HD void write_pair(Column<T>& column, const T* left, const T* right) {
    LOBATTO_UNROLL
    for (int array = first_array; array < 4; ++array) {
      const Mirrored<T> numbers{{left[array - first_array], right[array - first_array]}};
      const auto put = [&](int i, T mode) LOBATTO_INLINE {
        if (array == 0) column.sums[i] += mode;
        if (array > 0) column.place[array * Form::array_stride + i * Form::mode_stride] = mode;
      };
      if (array < 3) integrate_modes<Test, pair>(numbers, column.inner[array], put);
      if (array == 3) add_transposed_at<q, /*swaps_halves=*/true, pair>(Test::mode_derivatives(), numbers, column.sums);
    }
  }
};

}  // namespace lobatto::kernels
