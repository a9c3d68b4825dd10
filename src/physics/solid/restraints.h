#pragma once

#include <memory>
#include <span>
#include <vector>

#include "operators/dofs.h"
#include "operators/sparse_vector.h"
#include "physics/solid/model.h"

namespace lobatto {

/// One support's hold on one node. A node has at most one for each dimension, along independent directions.
struct Restraint {
  std::int32_t node = 0;
  int support = 0;  ///< in SolidModel::supports
  double value = 0;
  /// Square to the node's other directions, and 1 along its own. The given displacement is the sum of value x dual, and
  /// a force f on the node has the share (dual . f) along this restraint's direction.
  Point dual{};
};

/// This rank's, by ascending node. Where supports clash, the later entry wins. Collective; so are its errors.
std::vector<Restraint> restrain_nodes(const SolidModel& model, const Space& space);

/// Vectors of displacements, whose zero_fixed removes every part along a restraint. Collective.
std::shared_ptr<Dofs> restrained_dofs(const SolidModel& model, std::span<const Restraint> restraints,
                                      const std::shared_ptr<const Space>& space, Backend& backend);

/// The given displacements, with 0 along every free direction.
SparseVector given_displacements(std::span<const Restraint> restraints, int dimension);

/// Takes from the reactions what the solve has left along the free directions of their nodes.
void keep_support_forces(const SolidModel& model, std::span<const Restraint> restraints, SparseVector& reactions);

}  // namespace lobatto
