#pragma once

#include <span>
#include <vector>

#include "physics/maxwell/model.h"

namespace lobatto {

/// The nodes of a Lagrange space on the closures of these entities, ascending. The entities may be on any rank.
/// Collective.
std::vector<int> nodes_within(const Space& nodes, std::span<const Batch> batches);

/// The same for the unknowns of an edge space.
std::vector<int> edges_within(const Space& edges, std::span<const Batch> batches);

/// The edge integrals of the model's tangential values, at the nodes of an edge space that they fix. Collective, and
/// throws on every rank.
std::vector<double> tangential_values(const MaxwellModel& model, const Space& edges, std::span<const int> fixed);

}  // namespace lobatto
