// The stages of kernels/fused/tensor.h for an edge element on hexahedra (src/basis/nedelec.h).
//
// A component has the open line basis along its own direction and the closed one along the others. A thread takes all
// three components of its line, and the curl is put together as early as the bases allow. The scratch's arrays hold
//   after z:  ux  uy  uz  ∂z uy   ∂z ux
//   after y:  ux  uy  uz  curl x  ∂z ux  ∂y ux
#pragma once

#include "kernels/line.h"
#include "kernels/oriented.h"

namespace lobatto::kernels {

/// A field's slots are the values, the curl, or both in that order. It is the only nodal field on its side of the law.
template <class Closed, class Open, bool has_values, bool has_curl>
struct EdgeBasis {};

template <class Form, class Basis>
struct EdgeStages {
  static constexpr bool apply = false;
};

template <class Form, class Closed, class Open, bool has_values, bool has_curl>
class EdgeStages<Form, EdgeBasis<Closed, Open, has_values, has_curl>> {
 public:
  static constexpr bool apply = true;

  template <class Team>
  static LOBATTO_HD void forward_z(const Team& team, const FieldArgument& field) {
    team.template for_each<closed, closed>([&](int cell, int x, int y) LOBATTO_INLINE {
      const auto lines = lines_at<Form::z_stride>(team, cell, x, y, 0);
      // A GPU's spare threads repeat the last line: without branches, all of a thread's loads are under way at once.
      if (Team::is_gpu || x < open) {
        const auto ux = gather<0>(team, field, cell, smaller(x, open - 1), y);
        lines.store(0, interpolate<Closed>(ux));
        if constexpr (has_curl) lines.store(4, differentiate<Closed>(ux));
      }
      if (Team::is_gpu || y < open) {
        const auto uy = gather<1>(team, field, cell, x, smaller(y, open - 1));
        lines.store(1, interpolate<Closed>(uy));
        if constexpr (has_curl) lines.store(3, differentiate<Closed>(uy));
      }
      lines.store(2, interpolate<Open>(gather<2>(team, field, cell, x, y)));
    });
  }

  template <class Team>
  static LOBATTO_HD void forward_y(const Team& team) {
    team.template for_each<closed, q>([&](int cell, int x, int z) LOBATTO_INLINE {
      const auto lines = lines_at<Form::y_stride>(team, cell, x, 0, z);
      if (x < open) {
        const auto ux = lines.template load<closed>(0);
        if constexpr (has_values) lines.store(0, interpolate<Closed>(ux));
        if constexpr (has_curl) lines.store(5, differentiate<Closed>(ux));
        if constexpr (has_curl) lines.store(4, lines.template interpolated<Closed>(4));
      }
      lines.store(1, lines.template interpolated<Open>(1));
      const auto uz = lines.template load<closed>(2);
      lines.store(2, interpolate<Closed>(uz));
      if constexpr (has_curl) lines.store(3, minus(differentiate<Closed>(uz), lines.template interpolated<Open>(3)));
    });
  }

  template <class Team, class T, int points>
  static LOBATTO_HD void read_line(const Team& team, int cell, int y, int z, Line<T, points>* slots) {
    const auto lines = lines_at<Form::x_stride>(team, cell, 0, y, z);
    const auto uy = lines.template load<closed>(1);
    const auto uz = lines.template load<closed>(2);
    if constexpr (has_values) {
      *slots++ = lines.template interpolated<Open>(0);
      *slots++ = interpolate<Closed>(uy);
      *slots++ = interpolate<Closed>(uz);
    }
    if constexpr (has_curl) {
      slots[0] = lines.template interpolated<Closed>(3);
      slots[1] = minus(lines.template interpolated<Open>(4), differentiate<Closed>(uz));
      slots[2] = minus(differentiate<Closed>(uy), lines.template interpolated<Open>(5));
    }
  }

  template <class Team, class T, int points>
  static LOBATTO_HD void write_line(const Team& team, int cell, int y, int z, const Line<T, points>* values) {
    const auto lines = lines_at<Form::x_stride>(team, cell, 0, y, z);
    const Line<T, points>* curl = values + (has_values && has_curl ? 3 : 0);
    if constexpr (has_values) lines.store(0, integrated<Open>(values[0]));
    lines.store(1, integrate<Closed, has_values, has_curl>(values[1], curl[2]));
    lines.store(2, integrate<Closed, has_values, has_curl>(values[2], negated(curl[1])));
    if constexpr (has_curl) {
      lines.store(3, integrated<Closed>(curl[0]));
      lines.store(4, integrated<Open>(curl[1]));
      lines.store(5, negated(integrated<Open>(curl[2])));
    }
  }

  template <class Team>
  static LOBATTO_HD void backward_y(const Team& team) {
    team.template for_each<closed, q>([&](int cell, int x, int z) LOBATTO_INLINE {
      const auto lines = lines_at<Form::y_stride>(team, cell, x, 0, z);
      if (x < open) {
        lines.store(0, integrate_closed<has_values>(lines, 0, 5));
        if constexpr (has_curl) lines.store(4, integrated<Closed>(lines.template load<q>(4)));
      }
      lines.store(1, integrated<Open>(lines.template load<q>(1)));
      lines.store(2, integrate_closed<true>(lines, 2, 3));
      if constexpr (has_curl) lines.store(3, negated(integrated<Open>(lines.template load<q>(3))));
    });
  }

  template <class Team>
  static LOBATTO_HD void finish(const Team& team, const FieldArgument& field) {
    team.template for_each<closed, closed>([&](int cell, int x, int y) LOBATTO_INLINE {
      const auto lines = lines_at<Form::z_stride>(team, cell, x, y, 0);
      if (x < open) scatter<0>(team, field, cell, x, y, integrate_closed<true>(lines, 0, 4));
      if (y < open) scatter<1>(team, field, cell, x, y, integrate_closed<true>(lines, 1, 3));
      scatter<2>(team, field, cell, x, y, integrated<Open>(lines.template load<q>(2)));
    });
  }

 private:
  static constexpr int q = Form::points;
  static constexpr int open = Open::nodes;
  static constexpr int closed = Closed::nodes;
  static constexpr int component_nodes = open * closed * closed;

  static constexpr int nodes_along(int direction, int component) { return direction == component ? open : closed; }
  static constexpr int place_of(int component, int x, int y, int z) {
    return component * component_nodes + (z * nodes_along(1, component) + y) * nodes_along(0, component) + x;
  }

  /// One line in each of the scratch's arrays.
  template <class T, int stride>
  struct Lines {
    T* first;

    template <int n>
    LOBATTO_HD Line<T, n> load(int array) const {
      return load_line<n>(first + array * Form::array_stride, stride);
    }
    template <int n>
    LOBATTO_HD void store(int array, const Line<T, n>& line) const {
      store_line(line, first + array * Form::array_stride, stride);
    }
    template <class Basis>
    LOBATTO_HD auto interpolated(int array) const {
      return interpolate<Basis>(load<Basis::nodes>(array));
    }
  };

  template <int stride, class Team>
  static LOBATTO_HD Lines<typename Team::Number, stride> lines_at(const Team& team, int cell, int x, int y, int z) {
    return {team.scratch() + cell * Form::cell_stride + x * Form::x_stride + y * Form::y_stride + z * Form::z_stride};
  }

  template <class T, int n>
  static LOBATTO_HD Line<T, n> minus(Line<T, n> line, const Line<T, n>& other) {
    LOBATTO_UNROLL
    for (int i = 0; i < n; ++i) line[i] -= other[i];
    return line;
  }

  template <class T, int n>
  static LOBATTO_HD Line<T, n> negated(Line<T, n> line) {
    LOBATTO_UNROLL
    for (int i = 0; i < n; ++i) line[i] = -line[i];
    return line;
  }

  template <class Basis, class AtPoints>
  static LOBATTO_HD auto integrated(const AtPoints& values) {
    return integrate<Basis, /*uses_values=*/true, /*uses_derivatives=*/false>(values, values);
  }

  /// From the arrays `values`, if they are used, and `derivatives`, if there is a curl.
  template <bool uses_values, class Arrays>
  static LOBATTO_HD auto integrate_closed(const Arrays& lines, int values, int derivatives) {
    return integrate<Closed, uses_values, has_curl>(lines.template load<q>(uses_values ? values : derivatives),
                                                    lines.template load<q>(has_curl ? derivatives : values));
  }

  template <int component, class Team>
  static LOBATTO_HD auto gather(const Team& team, const FieldArgument& field, int cell, int x, int y) {
    constexpr int count = nodes_along(2, component);
    Line<typename Team::Number, count> line;
    LOBATTO_UNROLL
    for (int z = 0; z < count; ++z)
      line[z] =
          team.template gather<3 * component_nodes, 1, Lookup::flips>(field, cell, place_of(component, x, y, z), 0);
    return line;
  }

  template <int component, class Team, class T, int count>
  static LOBATTO_HD void scatter(const Team& team, const FieldArgument& field, int cell, int x, int y,
                                 const Line<T, count>& line) {
    if constexpr (Team::is_gpu) {  // it would wait for each entry in turn
      Line<int, count> entries;
      LOBATTO_UNROLL
      for (int z = 0; z < count; ++z)
        entries[z] = team.template entry<3 * component_nodes, Lookup::flips>(field, cell, place_of(component, x, y, z));
      LOBATTO_UNROLL
      for (int z = 0; z < count; ++z) scatter_entry<Lookup::flips>(field, entries[z], 1, 0, line[z]);
    } else {
      LOBATTO_UNROLL
      for (int z = 0; z < count; ++z)
        team.template scatter<3 * component_nodes, 1, Lookup::flips>(field, cell, place_of(component, x, y, z), 0,
                                                                     line[z]);
    }
  }
};

}  // namespace lobatto::kernels
