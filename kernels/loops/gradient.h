#pragma once

#include "kernels/base.h"

namespace lobatto::kernels {

/// Adds `factor` times a gradient to the unknowns of an edge space.
template <class Real>
struct AddDifferences {
  static constexpr const char* header = "kernels/loops/gradient.h";
  Real* edges;
  Real factor;
  const Real* nodes;
  const int* ends;  ///< [edge][tail, head]

  LOBATTO_HD void operator()(Index i) const { edges[i] += factor * (nodes[ends[2 * i + 1]] - nodes[ends[2 * i]]); }
};

/// The transpose, a node at a time.
template <class Real>
struct SumAtEnds {
  static constexpr const char* header = "kernels/loops/gradient.h";
  Real* nodes;
  const Real* edges;
  const int* offsets;  ///< into `indices`, for every node
  const int* indices;  ///< of the node in [edge][tail, head]

  LOBATTO_HD void operator()(Index i) const {
    Real sum = 0;
    for (int k = offsets[i]; k < offsets[i + 1]; ++k) sum += Real(indices[k] % 2 * 2 - 1) * edges[indices[k] / 2];
    nodes[i] = sum;
  }
};

}  // namespace lobatto::kernels
