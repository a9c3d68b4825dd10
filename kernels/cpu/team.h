#pragma once

#include "kernels/cpu/pack_nodes.h"

#define LOBATTO_TABLE static const
#define LOBATTO_INDEXED_TABLE static const

namespace lobatto::kernels {

/// Runs a fused kernel's stages on one core, for one pack of cells: what a block of threads does on a GPU.
template <class Real_, int lanes>
class CpuTeam {
 public:
  using Real = Real_;
  using Number = Pack<Real, lanes>;
  static constexpr bool is_gpu = false;
  static constexpr int cells = 1;

  LOBATTO_HD CpuTeam(int first_cell, int end_cell, Number* scratch)
      : first_(first_cell), count_(smaller(lanes, end_cell - first_cell)), scratch_(scratch) {}

  LOBATTO_HD Number* scratch() const { return scratch_; }
  static constexpr int count() { return cells; }
  static constexpr int rounds_for(int items_a_cell) { return items_a_cell; }

  /// body(cell of the team, a, b) for a < fast and b < slow.
  template <int fast, int slow, int /*step*/ = 1, class Body>
  LOBATTO_HD void for_each(const Body& body) const {
    const int burst = (lines_a_stage_ + fast * slow - 1) / larger(1, fast * slow);
    LOBATTO_NO_UNROLL
    for (int b = 0; b < slow; ++b) {
      LOBATTO_NO_UNROLL
      for (int a = 0; a < fast; ++a) {
        for (int i = 0; i < burst; ++i, ahead_ += cache_line) __builtin_prefetch(ahead_, 0, second_level);
        body(0, a, b);
      }
    }
  }

  template <class List>
  LOBATTO_HD List share_of() const {
    return {};
  }
  /// body(place in the scratch) for each of the list. As a function of its own, it compiles faster.
  template <class List, class Body>
  [[gnu::noinline, gnu::flatten]] void for_each_listed(List /*share*/, const Body& body) const {
    LOBATTO_NO_UNROLL
    for (int item = 0; item < List::size; ++item) body(scratch_ + List::places()[item]);
  }
  LOBATTO_HD void synchronize() const {}

  static LOBATTO_HD Real table_entry(const Real* place) { return *place; }

  // A nodal field's data are those of the pack alone; see run_on_cpu.

  template <int nodes, int components, Lookup lookup>
  LOBATTO_HD Number gather(const FieldArgument& field, int /*cell*/, int node, int component) const {
    return static_cast<const Number*>(field.data)[node * components + component];
  }

  template <int nodes, int components, Lookup lookup>
  LOBATTO_HD void scatter(const FieldArgument& field, int /*cell*/, int node, int component, Number value) const {
    static_cast<Number*>(field.data)[node * components + component] = value;
  }

  /// Spare lanes repeat the last cell, so that the law sees valid numbers.
  template <int width>
  LOBATTO_HD Number cell_datum(const FieldArgument& field, int /*cell*/, int number) const {
    const Real* pack = static_cast<const Real*>(field.data) + Index{first_} * width;
    __builtin_prefetch(pack + (2 * width + number) * lanes);  // the processor does not foresee reads by columns
    const Real* data = pack + number;
    if (__builtin_expect(count_ == lanes, 1)) {
      Number value = 0;
      LOBATTO_UNROLL
      for (int lane = 0; lane < lanes; ++lane) value.lane[lane] = data[lane * width];
      return value;
    }
    Number in_memory = 0;
    LOBATTO_NO_UNROLL
    for (int lane = 0; lane < lanes; ++lane) in_memory.lane[lane] = data[smaller(lane, count_ - 1) * width];
    return in_memory;
  }

  template <int points, int width>
  LOBATTO_HD Number point_datum(const FieldArgument& field, int /*cell*/, int point, int number) const {
    const Number* place = point_data<points, width>(field) + point * width + number;
    if (number * sizeof(Number) % cache_line == 0)
      __builtin_prefetch(reinterpret_cast<const char*>(place) + prefetch_distance);
    return *place;
  }

  template <int points, int width>
  LOBATTO_HD void set_point_datum(const FieldArgument& field, int /*cell*/, int point, int number, Number value) const {
    Number& stored = point_data<points, width>(field)[point * width + number];
    for (int lane = 0; lane < count_; ++lane) stored.lane[lane] = value.lane[lane];
  }

  template <int numbers_a_cell>
  LOBATTO_HD void prefetch_point_data(const FieldArgument& /*field*/) const {}

  template <int width, class Place>
  LOBATTO_HD void fetch_cell_data(const FieldArgument& field, const Place& place_of) const {
    LOBATTO_NO_UNROLL
    for (int number = 0; number < width; ++number) place_of(0)[number] = cell_datum<width>(field, 0, number);
  }
  /// One of a tensor kernel's stages reads all the point data, and memory would idle during the others. So each stage
  /// asks for a share, a little at each step, from the end of this pack's data on into the next pack's.
  template <int numbers_a_cell>
  LOBATTO_HD void fetch_point_data(const FieldArgument& field) const {
    constexpr int stages = 5;
    constexpr int bytes = numbers_a_cell * sizeof(Number);
    if (bytes / cache_line / stages <= lines_a_stage_) return;  // the largest field counts
    lines_a_stage_ = bytes / cache_line / stages;
    ahead_ = reinterpret_cast<const char*>(point_data<numbers_a_cell, 1>(field)) + bytes / stages * 3;
  }
  template <class Form, int points>
  LOBATTO_HD void fetch_rule() const {}
  template <class Form, int points>
  LOBATTO_HD Real coordinate(int point) const {
    return Form::coordinates()[point];
  }
  template <class Form, int points>
  LOBATTO_HD Real weight(int point) const {
    return Form::weights()[point];
  }
  LOBATTO_HD void synchronize_with_fetches() const {}
  template <int nodes, int components, class Gather>
  LOBATTO_HD void looking_ahead(const FieldArgument& /*field*/, const Gather& gather) const {
    gather();
  }

 private:
  static constexpr int cache_line = 64;
  static constexpr int prefetch_distance = 4096;
  static constexpr int second_level = 2;  ///< of cache, for __builtin_prefetch

  template <int points, int width>
  LOBATTO_HD Number* point_data(const FieldArgument& field) const {
    return static_cast<Number*>(field.data) + Index{first_ / lanes} * points * width;
  }

  int first_;
  int count_;
  Number* scratch_;
  mutable const char* ahead_ = nullptr;  ///< the next point data to ask for
  mutable int lines_a_stage_ = 0;
};

/// body(index, field) for each nodal one in a List of PackedField.
template <class Packed, class Body>
LOBATTO_HD void for_each_nodal(const Body& body) {
  static_for<Packed::size>([&](auto i) LOBATTO_INLINE {
    using F = typename Packed::template At<decltype(i)::value>;
    if constexpr (F::nodes > 0) body(decltype(i)::value, F{});
  });
}

/// The whole of a term's kernel on a CPU. `scratch` is aligned for packs. Inputs and Outputs have a PackedField for
/// each of the law's.
template <class Kernel, class Real, int lanes, class Inputs, class Outputs, class... Tables>
LOBATTO_HD void run_on_cpu(const TermArguments& given, const void* law, void* scratch, const Tables*... tables) {
  using Team = CpuTeam<Real, lanes>;
  const TermArguments whole = given;  // the compiler can see that no store changes these copies
  const auto parameters = *static_cast<const typename Kernel::Law*>(law);
  const auto numbers_of = [&](auto field) LOBATTO_INLINE { return static_cast<Real*>(scratch) + field.offset * lanes; };
  TermArguments packed = given;
  for_each_nodal<Inputs>([&](int i, auto field) LOBATTO_INLINE { packed.inputs[i].data = numbers_of(field); });
  for_each_nodal<Outputs>([&](int i, auto field) LOBATTO_INLINE { packed.outputs[i].data = numbers_of(field); });

  for (int first = whole.first_cell; first < whole.end_cell; first += lanes) {
    for_each_nodal<Inputs>([&](int i, auto field) LOBATTO_INLINE {
      PackNodes<Real, lanes, decltype(field)>(whole.inputs[i], first, whole.end_cell).gather(numbers_of(field));
    });
    Kernel::run(Team(first, whole.end_cell, static_cast<typename Team::Number*>(scratch)), packed, parameters,
                tables...);
    for_each_nodal<Outputs>([&](int i, auto field) LOBATTO_INLINE {
      PackNodes<Real, lanes, decltype(field)>(whole.outputs[i], first, whole.end_cell).scatter(numbers_of(field));
    });
  }
}

}  // namespace lobatto::kernels
