// Between a vector and the nodes of a pack of cells. Each field has one such loop before or after the kernel's stages:
// unrolled into them, lane by lane, they would take most of the compiler's time.
#pragma once

#include "kernels/cpu/pack.h"
#include "kernels/oriented.h"

namespace lobatto::kernels {

/// A field of which a pack's numbers are [node][component] in the scratch, from `offset` on. Only a nodal one has
/// nodes.
template <int nodes_, int components_, Lookup lookup_, int offset_>
struct PackedField {
  static constexpr int nodes = nodes_;
  static constexpr int components = components_;
  static constexpr Lookup lookup = lookup_;
  static constexpr int offset = offset_;
};

template <class Real, int lanes, class F>
class PackNodes {
 public:
  LOBATTO_HD PackNodes(const FieldArgument& field, int first_cell, int end_cell)
      : field_(field),
        vector_(static_cast<Real*>(field.data)),
        table_(field.nodes + Index{first_cell} * F::nodes),
        next_table_(end_cell - first_cell >= 2 * lanes ? table_ + lanes * F::nodes : table_),
        count_(smaller(lanes, end_cell - first_cell)) {}

  /// Spare lanes repeat the last cell, so that the law sees valid numbers.
  LOBATTO_HD void gather(Real* __restrict numbers) const {
    LOBATTO_NO_UNROLL
    for (int node = 0; node < F::nodes; ++node, numbers += F::components * lanes) {
      // The processor foresees neither a table that is read by columns nor the entries that it names.
      __builtin_prefetch(table_ + (2 * F::nodes + node) * lanes);
      __builtin_prefetch(sample_of_next_pack(node));
      if (is_full()) {
        LOBATTO_UNROLL
        for (int lane = 0; lane < lanes; ++lane) read(table_[lane * F::nodes + node], numbers + lane);
      } else {
        LOBATTO_NO_UNROLL
        for (int lane = 0; lane < lanes; ++lane)
          read(table_[smaller(lane, count_ - 1) * F::nodes + node], numbers + lane);
      }
    }
  }

  LOBATTO_HD void scatter(const Real* __restrict numbers) const {
    Real sink[lanes * F::components] = {};
    LOBATTO_NO_UNROLL
    for (int node = 0; node < F::nodes; ++node, numbers += F::components * lanes) {
      __builtin_prefetch(sample_of_next_pack(node), 1);
      if (is_full()) {
        LOBATTO_UNROLL
        for (int lane = 0; lane < lanes; ++lane)
          write(table_[lane * F::nodes + node], numbers + lane, sink + lane * F::components);
      } else {
        LOBATTO_NO_UNROLL
        for (int lane = 0; lane < count_; ++lane) write(table_[lane * F::nodes + node], numbers + lane, sink);
      }
    }
  }

 private:
  static constexpr Real zeros[F::components] = {};

  /// True of all packs but the last. Their lanes lie at offsets that the compiler knows.
  LOBATTO_HD bool is_full() const { return __builtin_expect(count_ == lanes, 1); }

  /// Evenly spaced nodes of the next pack, which reach most of its cache lines in a vector.
  LOBATTO_HD const Real* sample_of_next_pack(int node) const {
    return vector_ + Index{node_in<F::lookup>(next_table_[node * lanes])} * F::components;
  }

  // Gaps come in no order that a processor could predict, so they read zeros and write to a sink.

  LOBATTO_HD void read(int entry, Real* lane) const {
    const Real* values = F::lookup == Lookup::gaps ? either(entry, zeros) : vector_ + Index{entry} * F::components;
    LOBATTO_UNROLL
    for (int c = 0; c < F::components; ++c) {
      if constexpr (F::lookup < Lookup::flips) {
        lane[c * lanes] = values[c];
      } else {
        lane[c * lanes] = gather_entry<F::lookup>(
            entry, [&](Index node) LOBATTO_INLINE { return vector_[node * F::components + c]; });
      }
    }
  }

  LOBATTO_HD void write(int entry, const Real* lane, Real* sink) const {
    if constexpr (F::lookup < Lookup::flips) {
      Real* values = F::lookup == Lookup::gaps ? either(entry, sink) : vector_ + Index{entry} * F::components;
      if (static_cast<unsigned>(entry) < static_cast<unsigned>(field_.exclusive_count)) {
        LOBATTO_UNROLL
        for (int c = 0; c < F::components; ++c) values[c] = lane[c * lanes];
      } else {
        LOBATTO_UNROLL
        for (int c = 0; c < F::components; ++c) values[c] += lane[c * lanes];
      }
    } else {
      LOBATTO_UNROLL
      for (int c = 0; c < F::components; ++c)
        scatter_entry<F::lookup>(field_, entry, F::components, c, lane[c * lanes]);
    }
  }

  /// The entry's place in the vector, or else `for_gaps`. The compiler would branch for a conditional.
  template <class Pointer>
  LOBATTO_HD Pointer either(int entry, Pointer for_gaps) const {
    using Address = __UINTPTR_TYPE__;
    const auto place = reinterpret_cast<Address>(vector_ + Index{entry} * F::components);
    const auto is_gap = static_cast<Address>(Index{entry} >> 63);
    return reinterpret_cast<Pointer>(place ^ ((place ^ reinterpret_cast<Address>(for_gaps)) & is_gap));
  }

  const FieldArgument& field_;
  Real* vector_;
  const int* table_;
  const int* next_table_;
  int count_;
};

}  // namespace lobatto::kernels
