// The fused kernel for lines, quadrilaterals and hexahedra, on GPUs and CPUs alike.
//
// A thread owns a whole line of a cell. The stages are: gather and contract along z; contract along y; contract along
// x, apply the law and contract back; back along y; back along z and scatter. Each works in place on its own lines of
// the scratch, so a cell costs four barriers, and a component needs `dim` arrays of nodes x points x points numbers:
// array 0 holds values, and array d what becomes the derivative along d.
#pragma once

#include "kernels/fused/edges.h"
#include "kernels/fused/line_modes.h"
#include "kernels/fused/node_columns.h"
#include "kernels/law.h"
#include "kernels/line.h"
#include "kernels/term_arguments.h"

namespace lobatto::kernels {

/// `Form` has: Law; dim; points, and the tables coordinates() and weights(), along a direction; InputBases and
/// OutputBases, a line basis for each field (void if it is not nodal); and the scratch's strides x_stride, y_stride,
/// z_stride, array_stride, cell_stride, with cell data from cell_data_offset, cell_data_stride numbers for each cell,
/// and a copy of the rule at rule_offset. It applies PassLaw in `passes` passes: Law in one, or, to save registers,
/// Law::OneComponent to each component. If it `halves_lines`, two of a GPU's threads share each line's points.
template <class Form>
class TensorKernel {
 public:
  using Law = typename Form::Law;

  template <class Team>
  static LOBATTO_HD void run(const Team& team, const TermArguments& arguments, const Law& law) {
    static_for<Inputs::size>([&](auto i) LOBATTO_INLINE { fetch<Input<decltype(i)::value>>(team, arguments); });
    static_for<Inputs::size>([&](auto i) LOBATTO_INLINE { start<Input<decltype(i)::value>>(team, arguments); });
    if constexpr (dim > 1) {
      team.synchronize();
      static_for<Inputs::size>([&](auto i) LOBATTO_INLINE { forward_y<Input<decltype(i)::value>>(team); });
    }
    team.synchronize_with_fetches();
    // The lines come in the order of the team's point data.
    constexpr int fast = Team::is_gpu ? qz : qy;
    constexpr int slow = Team::is_gpu ? qy : qz;
    if constexpr (Form::halves_lines) {
      along_x_in_halves(team, arguments, law);
    } else {
      team.template for_each<fast, slow * Form::passes>([&](int cell, int a, int rest) LOBATTO_INLINE {
        const int b = Form::passes == 1 ? rest : rest % slow;
        const int pass = Form::passes == 1 ? 0 : rest / slow;
        along_x(team, arguments, Place{cell, pass, Team::is_gpu ? b : a, Team::is_gpu ? a : b}, law);
      });
    }
    team.synchronize();
    static_for<Outputs::size>([&](auto i) LOBATTO_INLINE { finish<Output<decltype(i)::value>>(team, arguments); });
  }

 private:
  using Inputs = typename Law::Inputs;
  using Outputs = typename Law::Outputs;
  static constexpr int dim = Form::dim;
  static constexpr int q = Form::points;
  static constexpr int qy = dim > 1 ? q : 1;
  static constexpr int qz = dim > 2 ? q : 1;
  static constexpr int points = q * qy * qz;

  template <class... Each>
  static constexpr int arrays_before(Fields<Each...> /*fields*/, int field) {
    int sum = 0;
    int i = 0;
    ((sum += i++ < field && Each::kind == FieldKind::nodal ? Each::components * larger(1, int{Each::directions}) : 0),
     ...);
    return sum;
  }

  template <class... Each>
  static constexpr int cell_data_before(Fields<Each...> /*fields*/, int field) {
    int sum = 0;
    int i = 0;
    ((sum += i++ < field && Each::kind == FieldKind::cell_data ? Each::width : 0), ...);
    return sum;
  }

  /// Field `i` of a side of the law, with its basis and its offsets.
  template <class Side, class Bases, int i>
  struct Use : Side::template At<i> {
    using Type = typename Side::template At<i>;
    using Basis = typename Bases::template At<i>;
    using Edges = EdgeStages<Form, Basis>;  ///< they replace the stages here, if they apply
    using BasisZ = typename List<NoDirection, Basis>::template At<(dim > 2)>;
    static constexpr int index = i;
    static constexpr bool is_nodal = Type::kind == FieldKind::nodal;
    static constexpr bool has_gradient = Type::directions > 0;
    static constexpr int first_number = Side::offset(i);
    static constexpr int first_array = arrays_before(Side{}, i);
    static constexpr int first_cell_datum = cell_data_before(Side{}, i);
    static constexpr int arrays = has_gradient ? dim : 1;  ///< for each component
    static constexpr int nodes_along(int direction) { return direction < dim ? Basis::nodes : 1; }
  };
  template <int i>
  using Input = Use<Inputs, typename Form::InputBases, i>;
  template <int i>
  using Output = Use<Outputs, typename Form::OutputBases, i>;

  using PassLaw = typename Form::PassLaw;
  using PassInputs = typename PassLaw::Inputs;
  using PassOutputs = typename PassLaw::Outputs;
  template <int i>
  using PassInput = Use<PassInputs, typename Form::InputBases, i>;
  template <int i>
  using PassOutput = Use<PassOutputs, typename Form::OutputBases, i>;

  template <class F, class Team>
  using Columns =
      NodeColumns<Team, F::nodes_along(0), F::nodes_along(1), F::nodes_along(2), F::components, F::Basis::lookup>;

  /// A line along x.
  struct Place {
    int cell;
    int pass;
    int y;
    int z;
  };

  template <class F, class Team>
  static LOBATTO_HD auto* scratch_of(const Team& team, int cell, int component, int x, int y, int z) {
    return team.scratch() + cell * Form::cell_stride + x * Form::x_stride + y * Form::y_stride + z * Form::z_stride +
           (F::first_array + component * F::arrays) * Form::array_stride;
  }

  template <class F, class Team>
  static LOBATTO_HD auto* cell_data_of(const Team& team, int cell) {
    return team.scratch() + Form::cell_data_offset + cell * Form::cell_data_stride + F::first_cell_datum;
  }

  template <class F, class Team>
  static LOBATTO_HD void fetch(const Team& team, const TermArguments& arguments) {
    const FieldArgument& field = arguments.inputs[F::index];
    if constexpr (F::kind == FieldKind::point_data) team.template fetch_point_data<points * F::width>(field);
    if constexpr (F::kind == FieldKind::weight) team.template fetch_rule<Form, q>();
    if constexpr (F::kind == FieldKind::cell_data)
      team.template fetch_cell_data<F::width>(field,
                                              [&](int cell) LOBATTO_INLINE { return cell_data_of<F>(team, cell); });
  }

  template <class F, class Team>
  static LOBATTO_HD void start(const Team& team, const TermArguments& arguments) {
    if constexpr (F::Edges::apply) {
      F::Edges::forward_z(team, arguments.inputs[F::index]);
    } else if constexpr (F::is_nodal) {
      const FieldArgument& field = arguments.inputs[F::index];
      team.template looking_ahead<F::nodes_along(0) * F::nodes_along(1) * F::nodes_along(2), F::components>(
          field, [&]() LOBATTO_INLINE { forward_z<F>(team, field); });
    }
  }

  template <class F, class Team>
  static LOBATTO_HD void forward_z(const Team& team, const FieldArgument& field) {
    using Z = typename F::BasisZ;
    Columns<F, Team>(team, field).gather([&](int cell, int component, int x, int y, const auto& line) LOBATTO_INLINE {
      auto* place = scratch_of<F>(team, cell, component, x, y, 0);
      store_line(interpolate<Z>(line), place, Form::z_stride);
      if constexpr (F::has_gradient && dim > 2)
        store_line(differentiate<Z>(line), place + 2 * Form::array_stride, Form::z_stride);
    });
  }

  /// body(first number of the line) for each line along y.
  template <class F, class Team, class Body>
  static LOBATTO_HD void for_each_y_line(const Team& team, const Body& body) {
    team.template for_each<F::Basis::nodes, qz * F::components>([&](int cell, int x, int rest) LOBATTO_INLINE {
      body(scratch_of<F>(team, cell, F::components == 1 ? 0 : rest / qz, x, 0, F::components == 1 ? rest : rest % qz));
    });
  }

  template <class F, class Team>
  static LOBATTO_HD void forward_y(const Team& team) {
    if constexpr (F::Edges::apply) {
      F::Edges::forward_y(team);
    } else if constexpr (F::is_nodal) {
      using B = typename F::Basis;
      constexpr int stride = Form::y_stride;
      for_each_y_line<F>(team, [&](auto* place) LOBATTO_INLINE {
        const auto line = load_line<B::nodes>(place, stride);
        if constexpr (!B::is_collocated) store_line(interpolate<B>(line), place, stride);
        if constexpr (F::has_gradient) store_line(differentiate<B>(line), place + Form::array_stride, stride);
        if constexpr (F::has_gradient && dim > 2 && !B::is_collocated) {
          place += 2 * Form::array_stride;
          store_line(interpolate<B>(load_line<B::nodes>(place, stride)), place, stride);
        }
      });
    }
  }

  template <class F, class Team>
  static LOBATTO_HD void backward_y(const Team& team) {
    if constexpr (F::Edges::apply) {
      F::Edges::backward_y(team);
    } else if constexpr (F::is_nodal) {
      using B = typename F::Basis;
      constexpr int stride = Form::y_stride;
      for_each_y_line<F>(team, [&](auto* place) LOBATTO_INLINE {
        if constexpr (F::has_gradient || !B::is_collocated) {
          const auto values = load_line<q>(place, stride);
          const auto derivatives = F::has_gradient ? load_line<q>(place + Form::array_stride, stride) : values;
          store_line(integrate<B, true, F::has_gradient>(values, derivatives), place, stride);
        }
        if constexpr (F::has_gradient && dim > 2 && !B::is_collocated) {
          place += 2 * Form::array_stride;
          const auto values = load_line<q>(place, stride);
          store_line(integrate<B, /*uses_values=*/true, /*uses_derivatives=*/false>(values, values), place, stride);
        }
      });
    }
  }

  /// The first output takes all of them back along y, while its restriction is being read.
  template <class F, class Team>
  static LOBATTO_HD void finish(const Team& team, const TermArguments& arguments) {
    const auto go_back_along_y = [&]() LOBATTO_INLINE {
      if constexpr (F::index == 0 && dim > 1) {
        static_for<Outputs::size>([&](auto i) LOBATTO_INLINE { backward_y<Output<decltype(i)::value>>(team); });
        team.synchronize();
      }
    };
    if constexpr (F::is_nodal && !F::Edges::apply) {
      constexpr bool has_z = F::has_gradient && dim > 2;
      const Columns<F, Team> columns(team, arguments.outputs[F::index]);
      go_back_along_y();
      columns.scatter([&](int cell, int component, int x, int y) LOBATTO_INLINE {
        const auto* place = scratch_of<F>(team, cell, component, x, y, 0);
        const auto values = load_line<qz>(place, Form::z_stride);
        const auto derivatives = has_z ? load_line<qz>(place + 2 * Form::array_stride, Form::z_stride) : values;
        return integrate<typename F::BasisZ, true, has_z>(values, derivatives);
      });
    } else {
      go_back_along_y();
      if constexpr (F::Edges::apply) F::Edges::finish(team, arguments.outputs[F::index]);
    }
  }

  template <class Team>
  static LOBATTO_HD void along_x(const Team& team, const TermArguments& arguments, Place at, const Law& law) {
    Line<typename Team::Number, q> out[PassOutputs::width];
    apply_law<0, q>(team, arguments, at, law, out);
    static_for<PassOutputs::size>([&](auto i)
                                      LOBATTO_INLINE { write_line<PassOutput<decltype(i)::value>>(team, at, out); });
  }

  /// Where large cells leave room for few lines, this keeps twice as many threads at work, each with half the
  /// registers. The two halves of the block take turns at the scratch: each stores its sums for half of a field's
  /// arrays, and then adds them to the others.
  template <class Team>
  static LOBATTO_HD void along_x_in_halves(const Team& team, const TermArguments& arguments, const Law& law) {
    constexpr int split = (q + 2) / 4 * 2;
    const int line = team.place_in_half();
    const Place at{line / (qy * qz), 0, line / qz % qy, line % qz};
    const auto in_own_half = [&](const auto& body) LOBATTO_INLINE {
      if (at.cell >= team.count()) return;
      team.is_in_first_half() ? body(Int<0>{}, Int<split>{}) : body(Int<split>{}, Int<q>{});
    };
    Line<typename Team::Number, q> out[Outputs::width] = {};
    in_own_half([&](auto first, auto end) LOBATTO_INLINE {
      apply_law<decltype(first)::value, decltype(end)::value>(team, arguments, at, law, out);
    });
    static_for<2>([&](auto turn) LOBATTO_INLINE {
      team.synchronize();
      in_own_half([&](auto first, auto end) LOBATTO_INLINE {
        static_for<Outputs::size>([&](auto i) LOBATTO_INLINE {
          write_half<Output<decltype(i)::value>, decltype(first)::value, decltype(end)::value, decltype(turn)::value>(
              team, at, out);
        });
      });
    });
  }

  /// At some of a line's steps, which take mirrored pairs of points together, as the folds want them. `out` has a whole
  /// line's results by point, and a half's in the order of its steps.
  template <int first_step, int end_step, class Team, class T>
  static LOBATTO_HD void apply_law(const Team& team, const TermArguments& arguments, Place at, const Law& law,
                                   Line<T, q>* out) {
    Line<T, q> in[PassInputs::width];
    static_for<PassInputs::size>([&](auto i)
                                     LOBATTO_INLINE { read_line<PassInput<decltype(i)::value>>(team, at, in); });

    LOBATTO_UNROLL
    for (int step = first_step; step < end_step; ++step) {
      const int x = step % 2 == 0 ? step / 2 : q - 1 - step / 2;
      const int point = Team::is_gpu ? (x * qy + at.y) * qz + at.z : (at.z * qy + at.y) * q + x;
      T inputs[PassInputs::width];
      T outputs[PassOutputs::width];
      static_for<PassInputs::size>([&](auto i) LOBATTO_INLINE {
        using F = PassInput<decltype(i)::value>;
        LOBATTO_UNROLL
        for (int n = 0; n < F::width; ++n) {
          if constexpr (F::kind == FieldKind::point_data) {
            inputs[F::first_number + n] =
                team.template point_datum<points, F::width>(arguments.inputs[F::index], at.cell, point, n);
          } else {
            inputs[F::first_number + n] = in[F::first_number + n][x];
          }
        }
      });
      if constexpr (Form::passes == 1) {
        evaluate_law(law, inputs, outputs);
      } else {
        evaluate_law(PassLaw{}, inputs, outputs);
      }
      static_for<PassOutputs::size>([&](auto i) LOBATTO_INLINE {
        using F = PassOutput<decltype(i)::value>;
        LOBATTO_UNROLL
        for (int n = 0; n < F::width; ++n) {
          if constexpr (F::is_nodal) {
            out[F::first_number + n][Form::halves_lines ? step - first_step : x] = outputs[F::first_number + n];
          } else {
            team.template set_point_datum<points, F::width>(arguments.outputs[F::index], at.cell, point, n,
                                                            outputs[F::first_number + n]);
          }
        }
      });
    }
  }

  /// What does not change along the line is repeated, and the compiler then works out the law's use of it once.
  template <class F, class Team, class T>
  static LOBATTO_HD void read_line(const Team& team, Place at, Line<T, q>* all) {
    Line<T, q>* lines = all + F::first_number;
    if constexpr (F::Edges::apply) {
      F::Edges::read_line(team, at.cell, at.y, at.z, lines);
    } else if constexpr (F::is_nodal) {
      using B = typename F::Basis;
      LOBATTO_UNROLL
      for (int component = 0; component < F::components; ++component) {
        const T* place = scratch_of<F>(team, at.cell, at.pass + component, 0, at.y, at.z);
        const auto line = load_line<B::nodes>(place, Form::x_stride);
        if constexpr (F::has_values) *lines++ = interpolate<B>(line);
        if constexpr (F::has_gradient) *lines++ = differentiate<B>(line);
        LOBATTO_UNROLL
        for (int d = 1; d < F::directions; ++d)
          *lines++ = interpolate<B>(load_line<B::nodes>(place + d * Form::array_stride, Form::x_stride));
      }
    } else if constexpr (F::kind == FieldKind::cell_data) {
      LOBATTO_UNROLL
      for (int n = 0; n < F::width; ++n) lines[n] = load_line<q>(cell_data_of<F>(team, at.cell) + n, 0);
    } else if constexpr (F::kind == FieldKind::weight) {
      const auto across =
          (dim > 1 ? team.template weight<Form, q>(at.y) : 1) * (dim > 2 ? team.template weight<Form, q>(at.z) : 1);
      LOBATTO_UNROLL
      for (int x = 0; x < q; ++x) {
        lines[0][x] = across * Form::weights()[smaller(x, q - 1 - x)];
        lines[1][x] = Form::coordinates()[x];
        if constexpr (dim > 1) lines[2][x] = team.template coordinate<Form, q>(at.y);
        if constexpr (dim > 2) lines[3][x] = team.template coordinate<Form, q>(at.z);
      }
    }
  }

  template <class F, class Team, class T>
  static LOBATTO_HD void write_line(const Team& team, Place at, const Line<T, q>* all) {
    if constexpr (F::Edges::apply) {
      F::Edges::write_line(team, at.cell, at.y, at.z, all + F::first_number);
    } else if constexpr (F::is_nodal) {
      using B = typename F::Basis;
      LOBATTO_UNROLL
      for (int component = 0; component < F::components; ++component) {
        const Line<T, q>* lines = all + F::first_number + component * F::slots;
        const Line<T, q>* derivatives = lines + (F::has_values && F::has_gradient ? 1 : 0);
        T* place = scratch_of<F>(team, at.cell, at.pass + component, 0, at.y, at.z);
        store_line(integrate<B, F::has_values, F::has_gradient>(*lines, *derivatives), place, Form::x_stride);
        LOBATTO_UNROLL
        for (int d = 1; d < F::directions; ++d)
          store_line(integrate<B, /*uses_values=*/true, /*uses_derivatives=*/false>(derivatives[d], derivatives[d]),
                     place + d * Form::array_stride, Form::x_stride);
      }
    }
  }

  template <class F, int first_step, int end_step, int turn, class Team, class T>
  static LOBATTO_HD void write_half(const Team& team, Place at, const Line<T, q>* all) {
    if constexpr (F::is_nodal) {
      using B = typename F::Basis;
      LOBATTO_UNROLL
      for (int n = (turn + (first_step > 0 ? 1 : 0)) % 2; n < F::components * F::arrays; n += 2) {
        const int array = n % F::arrays;
        const Line<T, q>* lines = all + F::first_number + n / F::arrays * F::slots;
        const Line<T, q>& along = lines[(F::has_values && F::has_gradient ? 1 : 0) + array];
        Line<T, B::nodes> sums = empty_sums<T, B::nodes>();
        static_for<(end_step + 1) / 2, first_step / 2>([&](auto number) LOBATTO_INLINE {
          constexpr int pair = decltype(number)::value;
          constexpr int left = 2 * pair - first_step, right = smaller(left + 1, end_step - first_step - 1);
          const Line<T, q>& values = array > 0 ? along : *lines;
          if (array > 0 || F::has_values)
            add_transposed_at<q, false, pair>(B::values(), Mirrored<T>{{values[left], values[right]}}, sums);
          if (array == 0 && F::has_gradient)
            add_transposed_at<q, true, pair>(B::derivatives(), Mirrored<T>{{along[left], along[right]}}, sums);
        });
        T* place = scratch_of<F>(team, at.cell, n / F::arrays, 0, at.y, at.z) + array * Form::array_stride;
        LOBATTO_UNROLL
        for (int x = 0; x < B::nodes; ++x)
          place[x * Form::x_stride] = (turn == 0 ? T(-0.0) : place[x * Form::x_stride]) + unfolded_at(sums, x);
      }
    }
  }
};

}  // namespace lobatto::kernels
