#pragma once

#include <memory>
#include <span>
#include <vector>

#include "operators/dofs.h"
#include "operators/sparse_vector.h"
#include "physics/solid/model.h"

namespace lobatto {

/// One support's constraint on one node. A node has at most one for each dimension, along independent directions.
struct Restraint {
  std::int32_t node = 0;
  int support = 0;  ///< the index in SolidModel::supports
  double value = 0;
  /// The dual basis vector: orthogonal to the node's other directions, and with dual . direction = 1. The node's
  /// prescribed displacement is the sum of value * dual, and a force f on it has the component (dual . f) along this
  /// restraint's direction.
  Point dual{};
};

/// This rank's restraints, by ascending node. Where supports conflict, the later entry applies. Collective, and throws
/// on every rank.
std::vector<Restraint> restrain_nodes(const SolidModel& model, const Space& space);

/// The displacement unknowns. Their zero_fixed() removes every component along a restraint. Collective.
std::shared_ptr<Dofs> restrained_dofs(const SolidModel& model, std::span<const Restraint> restraints,
                                      const std::shared_ptr<const Space>& space, Backend& backend);

/// The given displacements, with 0 along every free direction.
SparseVector given_displacements(std::span<const Restraint> restraints, int dimension);

/// Removes from the reactions the residual that the solve has left along the free directions of their nodes.
void keep_support_forces(const SolidModel& model, std::span<const Restraint> restraints, SparseVector& reactions);

}  // namespace lobatto
