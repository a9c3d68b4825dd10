#pragma once

#include <array>
#include <memory>
#include <optional>

#include "operators/edges/discrete_gradient.h"
#include "solvers/amg/petsc_objects.h"
#include "space/sparse_rows.h"

namespace lobatto {

/// A positive definite matrix on edge elements of degree 1, and the nodal spaces that see the errors which its smoother
/// does not (Hiptmair and Xu, 2007). Rows of fixed edges are 0 in the maps from the nodes.
struct AuxiliarySpaces {
  petsc::Matrix matrix;
  std::array<petsc::Matrix, 3> components;  ///< from nodal values of one component of a vector
  petsc::Matrix gradient;
  std::optional<SparseRows> on_gradients;  ///< the matrix on those; absent if no residual will have a share in them
};

/// Collective.
AuxiliarySpaces make_auxiliary_spaces(SparseRows matrix, const DiscreteGradient& gradient,
                                      std::optional<SparseRows> on_gradients);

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

/// hypre's AMS, on the host; null if this PETSc has no hypre.
std::unique_ptr<AuxiliarySpaceCycle> make_hypre_ams(AuxiliarySpaces& spaces, const Communicator& communicator);

/// The same method on any device, from BoomerAMG's hierarchies.
std::unique_ptr<AuxiliarySpaceCycle> make_device_ams(AuxiliarySpaces& spaces, Device& device,
                                                     const Communicator& communicator);

/// Makes a singular matrix definite: a nodal space may have functions that no edge sees.
void raise_diagonal(SparseRows& matrix);

}  // namespace lobatto
