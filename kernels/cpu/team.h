#pragma once

#include "kernels/cpu/pack.h"
#include "kernels/term_arguments.h"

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

  /// body(cell of the team, a, b) for a < fast and b < slow.
  template <int fast, int slow, int /*step*/ = 1, class Body>
  LOBATTO_HD void for_each(const Body& body) const {
    _Pragma("GCC unroll 1") for (int b = 0; b < slow; ++b) {
      _Pragma("GCC unroll 1") for (int a = 0; a < fast; ++a) body(0, a, b);
    }
  }
  LOBATTO_HD void synchronize() const {}

  static LOBATTO_HD Real table_entry(const Real* place) { return *place; }

  template <int nodes, int components, bool has_gaps>
  LOBATTO_HD Number gather(const FieldArgument& field, int /*cell*/, int node, int component) const {
    const Real* vector = static_cast<const Real*>(field.data) + component;
    Number value = 0;
    LOBATTO_UNROLL
    for (int lane = 0; lane < lanes; ++lane) {
      const Index index = (field.nodes + cell_of(lane) * nodes)[node];
      if constexpr (has_gaps) {
        value.lane[lane] = *(index < 0 ? &zero : vector + index * components);
      } else {
        value.lane[lane] = vector[index * components];
      }
    }
    return value;
  }

  template <int nodes, int components, bool has_gaps>
  LOBATTO_HD void scatter(const FieldArgument& field, int /*cell*/, int node, int component, Number value) const {
    LOBATTO_UNROLL
    for (int lane = 0; lane < lanes; ++lane) {
      if (lane >= count_) break;
      const int index = (field.nodes + (Index{first_} + lane) * nodes)[node];
      if (!has_gaps || index >= 0)
        kernels::scatter(field, index, Index{index} * components + component, value.lane[lane]);
    }
  }

  template <int width>
  LOBATTO_HD Number cell_datum(const FieldArgument& field, int /*cell*/, int number) const {
    Number value = 0;
    LOBATTO_UNROLL
    for (int lane = 0; lane < lanes; ++lane)
      value.lane[lane] = static_cast<const Real*>(field.data)[cell_of(lane) * width + number];
    return value;
  }

  template <int points, int width>
  LOBATTO_HD Number point_datum(const FieldArgument& field, int /*cell*/, int point, int number) const {
    const Number* place = point_data<points, width>(field) + point * width + number;
    if (number * sizeof(Number) % 64 == 0) __builtin_prefetch(reinterpret_cast<const char*>(place) + prefetch_distance);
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
  template <int numbers_a_cell>
  LOBATTO_HD void fetch_point_data(const FieldArgument& /*field*/) const {}
  LOBATTO_HD void synchronize_with_fetches() const {}
  template <int nodes, int components, class Gather>
  LOBATTO_HD void looking_ahead(const FieldArgument& /*field*/, const Gather& gather) const {
    gather();
  }

 private:
  static constexpr Real zero = 0;
  static constexpr int prefetch_distance = 4096;

  /// Spare lanes repeat the last cell, so that the law sees valid numbers.
  LOBATTO_HD Index cell_of(int lane) const { return first_ + smaller(lane, count_ - 1); }

  template <int points, int width>
  LOBATTO_HD Number* point_data(const FieldArgument& field) const {
    return static_cast<Number*>(field.data) + Index{first_ / lanes} * points * width;
  }

  int first_;
  int count_;
  Number* scratch_;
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
