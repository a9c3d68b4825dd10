#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "operators/edges/discrete_gradient.h"
#include "operators/sparse/distributed_matrix.h"

namespace lobatto {

/// A positive definite matrix on edge elements of degree 1, and the nodal spaces that see the errors which its smoother
/// does not (Hiptmair and Xu, 2007). Rows of fixed edges are 0 in the maps from the nodes.
struct AuxiliarySpaces {
  DistributedMatrix matrix;
  std::vector<DistributedMatrix> components;  ///< from nodal values of each of a vector's three components
  DistributedMatrix gradient;
  std::optional<DistributedMatrix> on_gradients;  ///< the matrix on those; absent if no residual has a share in them
};

/// Collective.
AuxiliarySpaces make_auxiliary_spaces(DistributedMatrix matrix, const DiscreteGradient& gradient,
                                      std::optional<DistributedMatrix> on_gradients);

/// One cycle of the auxiliary-space method: a fixed, symmetric approximation of the matrix's inverse. Everything is
/// collective.
class AuxiliarySpaceCycle {
 public:
  AuxiliarySpaceCycle() = default;
  AuxiliarySpaceCycle(const AuxiliarySpaceCycle&) = delete;
  AuxiliarySpaceCycle& operator=(const AuxiliarySpaceCycle&) = delete;
  virtual ~AuxiliarySpaceCycle() = default;

  /// Both vectors are in the device's memory, with an entry for each of this rank's rows, and must not overlap.
  virtual void apply(const double* right_hand_side, double* solution) = 0;
};

/// hypre's AMS, for vectors on the host. Null if this PETSc has no hypre, or one for GPUs that no option asks for.
std::unique_ptr<AuxiliarySpaceCycle> make_hypre_ams(const AuxiliarySpaces& spaces);

/// The same method, built and applied on any device.
std::unique_ptr<AuxiliarySpaceCycle> make_device_ams(AuxiliarySpaces spaces);

/// Makes a singular matrix definite: a nodal space may have functions that no edge sees.
DistributedMatrix with_raised_diagonal(DistributedMatrix matrix);

}  // namespace lobatto
