#pragma once

#include <memory>
#include <span>
#include <vector>

#include "operators/dofs.h"
#include "physics/maxwell/model.h"

namespace lobatto {

/// The nodes of a Lagrange space on the closures of these entities, ascending. The entities may be on any rank.
/// Hanging nodes are replaced by their masters. Collective.
std::vector<int> nodes_within(const Space& nodes, std::span<const Batch> batches);

/// The same for the unknowns of an edge space.
std::vector<int> edges_within(const Space& edges, std::span<const Batch> batches);

/// Unknowns on a Lagrange space that are 0 on these entities. Its hanging nodes follow their masters. Collective.
std::shared_ptr<Dofs> potentials_zero_on(std::span<const Batch> batches, std::shared_ptr<const Space> nodes,
                                         Backend& backend);

/// The same on an edge space.
std::shared_ptr<Dofs> edges_zero_on(std::span<const Batch> batches, std::shared_ptr<const Space> edges,
                                    Backend& backend);

/// The edge integrals of the model's tangential values, at the nodes of an edge space that they fix; 0 at those that
/// hang. Collective, and throws on every rank.
std::vector<double> tangential_values(const MaxwellModel& model, const Dofs& dofs);

}  // namespace lobatto
