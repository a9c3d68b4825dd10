#pragma once

#include "kernels/base.h"

namespace lobatto::kernels {

/// Adds to the vector at each of some rows a weighted sum of the vectors at its columns, times the row's block.
template <class Real>
struct MapNodes {
  static constexpr const char* header = "kernels/loops/node_map.h";
  static constexpr bool is_long = true;
  Real* result;
  const int* rows;
  const int* offsets;
  const int* sources;  ///< an index into `own`, or -1 minus one into `ghosts`
  const double* weights;
  const Real* own;
  const Real* ghosts;
  const double* blocks;  ///< [row][3][3]; null for the identity
  int width;

  LOBATTO_HD void operator()(Index i) const {
    double x = 0, y = 0, z = 0;
    for (int k = offsets[i]; k < offsets[i + 1]; ++k) {
      const Real* source = sources[k] >= 0 ? own + Index{sources[k]} * width : ghosts + Index{-1 - sources[k]} * width;
      x += weights[k] * source[0];
      y += weights[k] * source[1];
      if (width > 2) z += weights[k] * source[2];
    }
    const Index row = rows[i];
    for (int c = 0; c < width; ++c) {
      double sum = c == 0 ? x : c == 1 ? y : z;
      if (blocks != nullptr) {
        const double* line = blocks + 9 * row + 3 * Index{c};
        sum = line[0] * x + line[1] * y + line[2] * z;
      }
      result[row * width + c] += static_cast<Real>(sum);
    }
  }
};

}  // namespace lobatto::kernels
