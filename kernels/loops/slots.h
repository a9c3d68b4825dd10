#pragma once

#include "kernels/base.h"

namespace lobatto::kernels {

/// A node's slots come in fours, so that they can be read with wide loads. Spare ones hold 0.
inline constexpr int slot_group = 4;

/// Gives each of some nodes the sum of its run of slots, in their order. Both are [index][component].
template <class Real>
struct SumSlots {
  static constexpr const char* header = "kernels/loops/slots.h";
  Real* vector;
  const int* nodes;
  const int* first_groups;  ///< for each of `nodes`, and then the end
  const Real* slots;
  int components;

  LOBATTO_HD void operator()(Index i) const {
    const Index node = nodes[i];
    const Index first = first_groups[i];
    const Index end = first_groups[i + 1];
    if (components == 1) return sum < 1, sizeof(Real) == 4 ? 6 : 3 > (node, first, end);
    if (components == 3) return sum < 3, sizeof(Real) == 4 ? 2 : 1 > (node, first, end);
    for (int c = 0; c < components; ++c) {
      Real total = 0;
      for (Index slot = first * slot_group; slot < end * slot_group; ++slot) total += slots[slot * components + c];
      vector[node * components + c] = total;
    }
  }

 private:
  /// The loads of `batch` groups are in flight together.
  template <int width, int batch>
  LOBATTO_HD void sum(Index node, Index first, Index end) const {
    struct alignas(16) Group {
      Real at[slot_group * width];
    };
    const auto* groups = reinterpret_cast<const Group*>(slots);
    Real totals[width] = {};
    LOBATTO_NO_UNROLL
    for (Index group = first; group < end; group += batch) {
      Group loaded[batch] = {};
      LOBATTO_UNROLL
      for (int k = 0; k < batch; ++k)
        if (group + k < end) loaded[k] = groups[group + k];
      LOBATTO_UNROLL
      for (int k = 0; k < batch; ++k) {
        LOBATTO_UNROLL
        for (int n = 0; n < slot_group * width; ++n) totals[n % width] += loaded[k].at[n];
      }
    }
    LOBATTO_UNROLL
    for (int c = 0; c < width; ++c) vector[node * width + c] = totals[c];
  }
};

}  // namespace lobatto::kernels
