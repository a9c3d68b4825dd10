#pragma once

#include "kernels/gpu/async.h"
#include "kernels/oriented.h"

// LOBATTO_TABLE is for tables that are read at indices known at compile time. NVIDIA's FP64 instructions take no
// literals, and one load from the constant bank is cheaper than the two moves that build one.
#ifdef __CUDACC_RTC__
#define LOBATTO_TABLE __constant__
#else
#define LOBATTO_TABLE static __device__ const
#endif
#define LOBATTO_INDEXED_TABLE static __device__ const

namespace lobatto::kernels {

/// A load of what no thread of this kernel writes.
template <class T>
LOBATTO_HD T load_constant(const T* place) {
#ifdef __CUDACC_RTC__
  return __ldg(place);
#else
  return *place;
#endif
}

/// A load of what is read once, and should not push the vectors out of the cache.
template <class T>
LOBATTO_HD T load_streaming(const T* place) {
#if defined(__CUDACC_RTC__)
  return __ldcs(place);
#elif defined(__AMDGCN__)
  return __builtin_nontemporal_load(place);
#else
  return *place;
#endif
}

/// Runs a fused kernel's stages with a block of `threads` threads, for `cells_` cells. Each stage's work is packed into
/// the first threads, so that whole warps idle and none runs half empty.
template <class Real_, int cells_, int threads, bool prefetches>
class GpuTeam {
 public:
  using Real = Real_;
  using Number = Real;
  static constexpr bool is_gpu = true;
  static constexpr int cells = cells_;

  LOBATTO_HD explicit GpuTeam(const TermArguments& arguments)
      : first_(arguments.first_cell + block_index() * cells), count_(smaller(cells_, arguments.end_cell - first_)) {}

  LOBATTO_HD Number* scratch() const { return shared_memory<Number>(); }
  LOBATTO_HD int count() const { return count_; }

  /// body(cell of the team, a, b) for a < fast and b < slow, and every `step`-th cell.
  template <int fast, int slow, int step = 1, class Body>
  LOBATTO_HD void for_each(const Body& body) const {
    constexpr unsigned items = fast * slow;
    const int total = (count_ + step - 1) / step * static_cast<int>(items);
    const auto visit = [&](unsigned item) LOBATTO_INLINE {
      const unsigned cell = cells == step ? 0 : item / items;
      const unsigned rest = item - cell * items;
      body(static_cast<int>(cell) * step, static_cast<int>(rest % fast), static_cast<int>(rest / fast));
    };
    if constexpr (cells / step * items <= threads) {
      if (thread_index() < total) visit(thread_index());
    } else {
      _Pragma("unroll 1") for (int item = thread_index(); item < total; item += threads) visit(item);
    }
  }
  LOBATTO_HD void synchronize() const { barrier(); }

  template <class T>
  static LOBATTO_HD T table_entry(const T* place) {
    return load_constant(place);
  }

  /// Of the field's restriction.
  template <int nodes, Lookup lookup>
  LOBATTO_HD int entry(const FieldArgument& field, int cell, int node) const {
    const int found = load_constant(field.nodes + Index{first_} * nodes + cell * nodes + node);
    if constexpr (lookup != Lookup::masked) return found;
    return masked(found, node,
                  load_constant(field.mask + Index{first_ + cell} * mask_words(nodes) + node / mask_word_bits));
  }

  template <int components, Lookup lookup>
  static LOBATTO_HD Number value_of(const FieldArgument& field, int entry, int component) {
    return gather_entry<lookup>(entry, [&](Index index) LOBATTO_INLINE {
      return load_constant(static_cast<const Real*>(field.data) + index * components + component);
    });
  }

  template <int nodes, int components, Lookup lookup>
  LOBATTO_HD Number gather(const FieldArgument& field, int cell, int node, int component) const {
    return value_of<components, lookup>(field, entry<nodes, lookup>(field, cell, node), component);
  }

  template <int nodes, int components, Lookup lookup>
  LOBATTO_HD void scatter(const FieldArgument& field, int cell, int node, int component, Number value) const {
    scatter_entry<lookup>(field, entry<nodes, lookup>(field, cell, node), components, component, value);
  }

  template <int width>
  LOBATTO_HD Number cell_datum(const FieldArgument& field, int cell, int number) const {
    return load_constant(static_cast<const Real*>(field.data) + Index{first_} * width + cell * width + number);
  }

  template <int points, int width>
  LOBATTO_HD Number point_datum(const FieldArgument& field, int cell, int point, int number) const {
    return load_streaming(point_data<points * width>(field) + cell * points * width + number * points + point);
  }

  template <int points, int width>
  LOBATTO_HD void set_point_datum(const FieldArgument& field, int cell, int point, int number, Number value) const {
    point_data<points * width>(field)[(cell * width + number) * points + point] = value;
  }

  /// Starts the block's point data on its way to the L2 cache while the first stages run.
  template <int numbers_a_cell>
  LOBATTO_HD void prefetch_point_data(const FieldArgument& field) const {
    if (prefetches && thread_index() == 0 && count_ > 0)
      prefetch_run(point_data<numbers_a_cell>(field), count_ * numbers_a_cell);
  }

 protected:
  LOBATTO_HD Index first() const { return first_; }

 private:
  template <int numbers_a_cell>
  LOBATTO_HD Real* point_data(const FieldArgument& field) const {
    return static_cast<Real*>(field.data) + Index{first_} * numbers_a_cell;
  }

  int first_;
  int count_;
};

}  // namespace lobatto::kernels
