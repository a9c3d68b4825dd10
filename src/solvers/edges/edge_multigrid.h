#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "operators/edges/discrete_gradient.h"
#include "solvers/preconditioners/preconditioner.h"

namespace lobatto {

/// A curl-curl operator at one degree. At degree 1 it must be positive definite.
struct EdgeLevel {
  Form form;
  std::shared_ptr<const DiscreteGradient> gradient;  ///< may be null above degree 1, without `on_gradients`
  /// The operator on the gradients, which is a Laplacian; absent if no residual will have a share in them.
  std::optional<Form> on_gradients;
};

/// A V-cycle over the degrees from this one down. Each is smoothed on the edges and then on the gradients, which the
/// curl does not see (Hiptmair, 1998). Degree 1 is assembled, and has an auxiliary-space cycle in FP64.
std::unique_ptr<Preconditioner> make_edge_multigrid(int degree, const std::function<EdgeLevel(int degree)>& level_of,
                                                    Precision precision);

}  // namespace lobatto
