#pragma once

#include "kernels/base.h"

namespace lobatto::kernels {

/// Gives each of some nodes the sum of its run of slots, in their order. Both are [index][component].
template <class Real>
struct SumSlots {
  static constexpr const char* header = "kernels/loops/slots.h";
  Real* vector;
  const int* nodes;
  const int* first_slots;
  const Real* slots;
  int components;

  LOBATTO_HD void operator()(Index i) const {
    constexpr int batch = 4;  // of loads in flight
    const Index node = nodes[i];
    const int first = first_slots[i];
    const int end = first_slots[i + 1];
    for (int c = 0; c < components; ++c) {
      Real sum = 0;
      for (int slot = first; slot < end; slot += batch) {
        LOBATTO_UNROLL
        for (int k = 0; k < batch; ++k) sum += slot + k < end ? slots[Index{slot + k} * components + c] : Real(0);
      }
      vector[node * components + c] = sum;
    }
  }
};

}  // namespace lobatto::kernels
