// What the host hands to the staged kernels at points. A nodal field is a series for each component and slot:
// [batch][series][term] beside its basis, and [batch][series][max_batch_points] beside the law.
#pragma once

#include "kernels/gpu/staged/arguments.h"
#include "kernels/points/chebyshev.h"

namespace lobatto::kernels::staged {

/// The transpose tabulates so many of a batch's points at a time in shared memory.
inline constexpr int tabulated_points = 32;

/// Between a field's coefficients and its points.
struct SeriesStage {
  PointArgument points;  ///< with `offsets` at the chunk's first batch; null gives the kernel nothing to do
  const void* in = nullptr;
  void* out = nullptr;
  int series = 0;
  SeriesSizes sizes;
  bool has_z_fastest = false;  ///< as the tensor bases leave their results
};

struct LawStage {
  PointArgument points;  ///< likewise
  Cube cube;
  PointFields fields;
};

}  // namespace lobatto::kernels::staged
