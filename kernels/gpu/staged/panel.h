#pragma once

#include "kernels/gpu/launch.h"

namespace lobatto::kernels::staged {

/// The block copies `height` by `width` numbers from a corner of a matrix into shared memory, with zeros past the
/// matrix's ends. A thread starts several loads before it waits for the first.
template <int height, int width, int threads, class Real>
LOBATTO_HD void stage_panel(Real* panel, int panel_pitch, const Real* matrix, int matrix_pitch, int height_left,
                            int width_left) {
  constexpr int count = height * width;
  constexpr int in_flight = smaller(8, (count + threads - 1) / threads);
  const int rows = smaller(height, height_left);
#pragma unroll 1
  for (int first = thread_index(); first < count; first += in_flight * threads) {
    Real numbers[in_flight];
    LOBATTO_UNROLL
    for (int k = 0; k < in_flight; ++k) {
      const int y = (first + k * threads) / width;
      const int x = (first + k * threads) % width;
      numbers[k] = y < rows && x < width_left ? matrix[y * matrix_pitch + x] : Real(0);
    }
    LOBATTO_UNROLL
    for (int k = 0; k < in_flight; ++k) {
      const int i = first + k * threads;
      if (i < count) panel[i / width * panel_pitch + i % width] = numbers[k];
    }
  }
}

}  // namespace lobatto::kernels::staged
