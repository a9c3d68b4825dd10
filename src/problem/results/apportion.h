#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <span>
#include <vector>

#include "problem/sampling/batch.h"

namespace lobatto {

/// This rank's entities by dimension, ascending.
using AskedEntities = std::array<std::vector<Entity>, 4>;

AskedEntities members_by_dimension(std::span<const Group* const> groups);

inline bool is_among(const std::vector<Entity>& sorted, const Batch& batch, int cell) {
  return std::binary_search(sorted.begin(), sorted.end(), Entity{batch.block, cell, batch.index});
}

/// What passes through some fixed groups, such as heat or a force, as it is known at their nodes.
struct NodalTotals {
  std::vector<const Group*> groups;
  std::vector<std::int32_t> nodes;  ///< those of this rank that the groups have won, ascending
  std::vector<double> totals;       ///< over all ranks that have the node
};

/// The same per area, by the computed solution, at fixed points of one cell's face with these outward normals.
using FaceDensity = std::function<void(int cell, std::span<const Point> normals, std::span<double> densities)>;
/// The points are in the cell's reference coordinates.
using FaceDensities = std::function<FaceDensity(const Batch& faces, std::span<const Point> points)>;

/// For each of the nodes, this rank's term of the asked entities' part of its total.
///
/// A node's total is the sum over its faces of the integral of its basis function times the density. Where only some
/// of those faces are asked for, each takes that integral of the computed density, and what is left is shared by
/// measure. Disjoint groups thus add up to the whole, and each converges as fast as the density does. Collective.
std::vector<double> apportion(const NodalTotals& known, const AskedEntities& asked, const Space& space,
                              const FaceDensities& densities, int quadrature);

}  // namespace lobatto
