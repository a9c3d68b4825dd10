#pragma once

#include <limits>
#include <memory>
#include <span>
#include <vector>

#include "operators/dofs.h"
#include "operators/sparse/link_terms.h"
#include "operators/sparse_vector.h"
#include "physics/solid/model.h"

namespace lobatto {

/// One support's constraint on one node. A node has at most one for each dimension, along independent directions.
struct Restraint {
  /// No node on the axis of an axisymmetric body moves radially, whatever the supports say.
  static constexpr int of_axis = std::numeric_limits<int>::max();
  /// Along this direction the node follows others, and its unknown is held; see operators/links.h.
  static constexpr int of_link = -1;

  std::int32_t node = 0;
  int entry = 0;      ///< the index in the case's `boundaries`, `of_axis` or `of_link`
  Point direction{};  ///< of length 1
  double value = 0;
  double least_angle = 1e-4;  ///< a direction that is closer to this one differs from it only by the mesh's errors
  /// The dual basis vector: orthogonal to the node's other directions, and with dual . direction = 1. The node's
  /// prescribed displacement is the sum of value * dual, and a force f on it has the component (dual . f) along this
  /// restraint's direction.
  Point dual{};
  int bolt = -1;  ///< the index of the bolt whose shortening this locks, if any
};

/// The space of the displacements. It is split at the bolts' cuts, and cyclic partners are apart. Collective.
std::shared_ptr<const Space> solid_space(const SolidModel& model, int degree);

/// This rank's restraints, by ascending node. Where supports conflict, the later entry applies. Collective, and throws
/// on every rank.
std::vector<Restraint> restrain_nodes(const SolidModel& model, const Space& space, double time = 0);

/// The same for the supports alone, as if no node followed another.
std::vector<Restraint> supported_nodes(const SolidModel& model, const Space& space, double time = 0);

/// The displacement unknowns, with their links. Their zero_fixed() removes every component along a restraint.
/// `ties` are those of any nodes that no cell has. Collective.
std::shared_ptr<Dofs> restrained_dofs(const SolidModel& model, std::span<const Restraint> restraints,
                                      const std::shared_ptr<const Space>& space, Backend& backend,
                                      std::vector<LinkTerm> ties = {});

/// The given displacements, with 0 along every free direction.
SparseVector given_displacements(std::span<const Restraint> restraints, int dimension);

/// Removes from the reactions the residual that the solve has left along the free directions of their nodes, and the
/// radial force on the axis, which no support gives. The forces of links are kept; see ConnectedReactions.
void keep_support_forces(const SolidModel& model, std::span<const Restraint> restraints, SparseVector& reactions);

}  // namespace lobatto
