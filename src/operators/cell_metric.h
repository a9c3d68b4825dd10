#pragma once

#include <array>
#include <functional>

namespace lobatto {

/// A diffusion operator on one cell, averaged over the reference cell: grad v . G grad u + c v u, with the gradients in
/// reference coordinates.
struct CellMetric {
  std::array<std::array<double, 3>, 3> tensor{};  ///< G; 0 beyond the cell's dimension
  double reaction = 0;                            ///< c
};

/// Works on the host, and needs no other rank.
using CellMetrics = std::function<CellMetric(int block, int cell)>;

}  // namespace lobatto
