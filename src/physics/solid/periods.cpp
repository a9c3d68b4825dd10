#include "physics/solid/periods.h"

#include <algorithm>

#include "mesh/geometry/vectors.h"
#include "model/sampling/batch.h"

namespace lobatto {
namespace {

/// For each periodic entity of this dimension, vector_of(entity) minus the vector of a reference partner. All partners
/// use the same reference.
template <class VectorOf>
std::vector<Period> mismatches(const Mesh& mesh, int dimension, const VectorOf& vector_of) {
  if (mesh.communicator.all(mesh.periodic.empty())) return {};
  const Space space = make_space(mesh, 1 + dimension);  // partners share the node in their middle
  std::vector<Period> found;
  std::vector<std::size_t> offsets;
  std::vector<double> agreed(3 * static_cast<std::size_t>(space.count));
  for (const PeriodicEntity& side : mesh.periodic) {
    if (side.dimension != dimension) continue;
    const Entity& entity = side.entity;
    const int node = ClosureNodes({&mesh, entity.block, dimension, entity.index}, space)(entity.cell, dimension);
    found.push_back({entity, vector_of(side, entity_coordinates(mesh, dimension, entity))});
    offsets.push_back(3 * static_cast<std::size_t>(node));
    if (node < space.owned_count) std::copy_n(found.back().shift.begin(), 3, &agreed[offsets.back()]);
  }
  combine_shared(space, std::span(agreed), Combine::sum, 3);
  for (std::size_t i = 0; i < found.size(); ++i)
    for (int d = 0; d < 3; ++d) found[i].shift[d] -= agreed[offsets[i] + d];
  return found;
}

}  // namespace

void require_translational_periods(const Mesh& mesh) {
  double longest = 0;
  const auto along = [&](const PeriodicEntity& edge, const std::vector<Point>& nodes) {
    const Point chord = difference(nodes.back(), nodes.front());
    longest = std::max(longest, length_of(chord));
    return plus_scaled({}, edge.aliases[0] < edge.aliases[1] ? 1 : -1, chord);
  };
  double worst = 0;
  for (const Period& edge : mismatches(mesh, 1, along)) worst = std::max(worst, length_of(edge.shift));
  if (mesh.communicator.max(worst) <= 1e-4 * mesh.communicator.max(longest)) return;
  throw input_error(
      mesh.source, "the mesh has periodic sides that are turned against each other",
      "A solid's periodic sides must be parallel. Mesh the whole ring, or a sector between symmetry planes.");
}

std::vector<Period> periods_of(const Mesh& mesh) {
  return mismatches(mesh, 0, [](const PeriodicEntity&, const std::vector<Point>& nodes) { return nodes.front(); });
}

}  // namespace lobatto
