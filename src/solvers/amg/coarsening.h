#pragma once

#include <optional>
#include <vector>

#include "operators/dofs.h"
#include "solvers/amg/polynomial_smoother.h"

namespace lobatto::amg {

struct GalerkinLevel {
  DistributedMatrix matrix;
  std::optional<DistributedMatrix> interpolation = std::nullopt;  ///< from the next level; absent on the last
  std::optional<DistributedMatrix> restriction = std::nullopt;    ///< its transpose
  Polynomial smoothing = {};
  bool is_dense = false;  ///< so few of its rows are coupled that it is inverted, not smoothed
};

/// The Galerkin hierarchy of a matrix, finest first. A solid's is built from its `displacements`. Throws an Error
/// unless the diagonal is positive. Collective.
std::vector<GalerkinLevel> coarsen(DistributedMatrix matrix, const Dofs* displacements);

}  // namespace lobatto::amg
