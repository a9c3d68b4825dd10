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

bool has_turned_periods(const Mesh& mesh) {
  double longest = 0;
  const auto along = [&](const PeriodicEntity& edge, const std::vector<Point>& nodes) {
    const Point chord = difference(nodes.back(), nodes.front());
    longest = std::max(longest, length_of(chord));
    return plus_scaled({}, edge.aliases[0] < edge.aliases[1] ? 1 : -1, chord);
  };
  double worst = 0;
  for (const Period& edge : mismatches(mesh, 1, along)) worst = std::max(worst, length_of(edge.shift));
  return mesh.communicator.max(worst) > 1e-4 * mesh.communicator.max(longest);
}

std::vector<PartnerFaces> partner_faces(const Mesh& mesh) {
  const int dimension = mesh.dimension - 1;
  std::vector<PartnerFaces> faces;
  for (int corner = 0; corner < mesh.dimension; ++corner) {
    std::vector<Point> own;
    const auto position = [&](const PeriodicEntity& face, const std::vector<Point>& /*nodes*/) {
      const SubEntity& entity = sub_entity(mesh, dimension, face.entity);
      std::vector<std::int64_t> aliases(face.aliases.begin(), face.aliases.begin() + std::ssize(entity.vertices));
      std::ranges::sort(aliases);
      const int vertex = entity.vertices[std::ranges::find(face.aliases, aliases[corner]) - face.aliases.begin()];
      return own.emplace_back(entity_coordinates(mesh, 0, {face.entity.block, face.entity.cell, vertex}).front());
    };
    const std::vector<Period> shifts = mismatches(mesh, dimension, position);
    faces.resize(own.size());
    for (std::size_t i = 0; i < own.size(); ++i) {
      faces[i].own.at(corner) = own[i];
      faces[i].partner.at(corner) = difference(own[i], shifts[i].shift);
    }
  }
  return faces;
}

std::vector<Period> periods_of(const Mesh& mesh) {
  return mismatches(mesh, 0, [](const PeriodicEntity&, const std::vector<Point>& nodes) { return nodes.front(); });
}

}  // namespace lobatto
