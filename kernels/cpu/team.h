#pragma once

#include "kernels/cpu/pack.h"
#include "kernels/oriented.h"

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
      : first_(first_cell),
        count_(smaller(lanes, end_cell - first_cell)),
        next_is_full_(end_cell - first_cell >= 2 * lanes),
        scratch_(scratch) {}

  LOBATTO_HD Number* scratch() const { return scratch_; }
  static constexpr int count() { return cells; }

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
  LOBATTO_HD void synchronize() const {}

  static LOBATTO_HD Real table_entry(const Real* place) { return *place; }

  template <int nodes, int components, Lookup lookup>
  LOBATTO_HD Number gather(const FieldArgument& field, int /*cell*/, int node, int component) const {
    const Real* vector = static_cast<const Real*>(field.data) + component;
    const int* column = nodes_of_pack<nodes>(field) + node;
    // The processor foresees neither a table that is read by columns nor the entries that it names.
    __builtin_prefetch(nodes_of_pack<nodes>(field) + (2 * nodes + node) * lanes);
    __builtin_prefetch(vector + Index{sample_of_next_pack<nodes, lookup>(field, node)} * components);
    return collect([&](int lane) LOBATTO_INLINE {
      const int entry = column[lane * nodes];
      if constexpr (lookup == Lookup::gaps) return *(entry < 0 ? &zero : vector + Index{entry} * components);
      return gather_entry<lookup>(entry, [&](Index index) LOBATTO_INLINE { return vector[index * components]; });
    });
  }

  template <int nodes, int components, Lookup lookup>
  LOBATTO_HD void scatter(const FieldArgument& field, int /*cell*/, int node, int component, Number value) const {
    const int* column = nodes_of_pack<nodes>(field) + node;
    __builtin_prefetch(static_cast<Real*>(field.data) +
                           Index{sample_of_next_pack<nodes, lookup>(field, node)} * components + component,
                       1);
    const auto put = [&](int lane, Real number) LOBATTO_INLINE {
      scatter_entry<lookup>(field, column[lane * nodes], components, component, number);
    };
    if (is_full()) {
      LOBATTO_UNROLL
      for (int lane = 0; lane < lanes; ++lane) put(lane, value.lane[lane]);
    } else {
      const Number in_memory = value;
      LOBATTO_NO_UNROLL
      for (int lane = 0; lane < count_; ++lane) put(lane, in_memory.lane[lane]);
    }
  }

  template <int width>
  LOBATTO_HD Number cell_datum(const FieldArgument& field, int /*cell*/, int number) const {
    const Real* data = static_cast<const Real*>(field.data) + Index{first_} * width;
    return collect([&](int lane) LOBATTO_INLINE { return data[lane * width + number]; });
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
  LOBATTO_HD void synchronize_with_fetches() const {}
  template <int nodes, int components, class Gather>
  LOBATTO_HD void looking_ahead(const FieldArgument& /*field*/, const Gather& gather) const {
    gather();
  }

 private:
  static constexpr Real zero = 0;
  static constexpr int cache_line = 64;
  static constexpr int prefetch_distance = 4096;
  static constexpr int second_level = 2;  ///< of cache, for __builtin_prefetch

  /// True of all packs but the last. Their lanes lie at offsets that the compiler knows.
  LOBATTO_HD bool is_full() const { return __builtin_expect(count_ == lanes, 1); }

  /// Spare lanes repeat the last cell, so that the law sees valid numbers.
  template <class Read>
  LOBATTO_HD Number collect(const Read& number_of_lane) const {
    if (is_full()) {
      Number value = 0;
      LOBATTO_UNROLL
      for (int lane = 0; lane < lanes; ++lane) value.lane[lane] = number_of_lane(lane);
      return value;
    }
    Number in_memory = 0;
    LOBATTO_NO_UNROLL
    for (int lane = 0; lane < lanes; ++lane) in_memory.lane[lane] = number_of_lane(smaller(lane, count_ - 1));
    return in_memory;
  }

  template <int nodes>
  LOBATTO_HD const int* nodes_of_pack(const FieldArgument& field) const {
    return field.nodes + Index{first_} * nodes;
  }

  /// Evenly spaced nodes of the next pack, which reach most of its cache lines in a vector.
  template <int nodes, Lookup lookup>
  LOBATTO_HD int sample_of_next_pack(const FieldArgument& field, int node) const {
    return node_in<lookup>(nodes_of_pack<nodes>(field)[next_is_full_ ? (nodes + node) * lanes : 0]);
  }

  template <int points, int width>
  LOBATTO_HD Number* point_data(const FieldArgument& field) const {
    return static_cast<Number*>(field.data) + Index{first_ / lanes} * points * width;
  }

  int first_;
  int count_;
  bool next_is_full_;
  Number* scratch_;
  mutable const char* ahead_ = nullptr;  ///< the next point data to ask for
  mutable int lines_a_stage_ = 0;
};

/// The whole of a term's kernel on a CPU. `scratch` is aligned for packs.
template <class Kernel, class Real, int lanes, class... Tables>
LOBATTO_HD void run_on_cpu(const TermArguments& given, const void* law, void* scratch, const Tables*... tables) {
  using Team = CpuTeam<Real, lanes>;
  const TermArguments arguments = given;  // the compiler can see that no store changes these copies
  const auto parameters = *static_cast<const typename Kernel::Law*>(law);
  for (int first = arguments.first_cell; first < arguments.end_cell; first += lanes)
    Kernel::run(Team(first, arguments.end_cell, static_cast<typename Team::Number*>(scratch)), arguments, parameters,
                tables...);
}

}  // namespace lobatto::kernels
