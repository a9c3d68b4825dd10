#pragma once

#include <span>
#include <vector>

#include "physics/maxwell/model.h"

namespace lobatto {

/// The nodes of a Lagrange space on these entities and their boundaries, on whatever rank those are; ascending.
/// Collective.
std::vector<int> nodes_within(const Space& nodes, std::span<const Batch> batches);

/// Likewise for an edge space.
std::vector<int> edges_within(const Space& edges, std::span<const Batch> batches);

/// A vector on an edge space: the integrals of the model's tangential values where it has them, and 0 elsewhere.
/// Collective; so are its errors.
std::vector<double> tangential_values(const MaxwellModel& model, const Space& edges);

}  // namespace lobatto
