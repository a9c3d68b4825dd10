#include "mesh/read/collapse.h"

#include <algorithm>
#include <bit>
#include <set>

#include "mesh/geometry/vectors.h"
#include "mesh/read/element_kind.h"

namespace lobatto::foreign {
namespace {

/// A bit for each of an entity's vertices, where Gmsh's vertex i is called names[i].
unsigned names_of(const SubEntity& entity, const gmsh::ElementKind& kind, std::span<const int> names) {
  unsigned bits = 0;
  for (const int vertex : entity.vertices) bits |= 1U << names[kind.vertices[vertex]];
  return bits;
}

std::set<unsigned> edges_of(const gmsh::ElementKind& kind, std::span<const int> names) {
  std::set<unsigned> edges;
  for (const SubEntity& edge : reference_cell(kind.shape).entities[1])
    if (const unsigned ends = names_of(edge, kind, names); std::popcount(ends) == 2) edges.insert(ends);
  return edges;
}

/// [node]: the vertices that it is the middle of.
std::vector<unsigned> corner_masks(const gmsh::ElementKind& kind, std::span<const int> names) {
  const ReferenceCell& cell = reference_cell(kind.shape);
  std::vector<unsigned> masks(kind.nodes.size());
  for (const std::vector<SubEntity>& entities : cell.entities) {
    for (const SubEntity& entity : entities) {
      Point centre{};
      for (const int vertex : entity.vertices)
        centre = plus_scaled(centre, 1 / static_cast<double>(entity.vertices.size()), cell.vertices[vertex]);
      if (const auto node = std::find(kind.nodes.begin(), kind.nodes.end(), centre); node != kind.nodes.end())
        masks[node - kind.nodes.begin()] = names_of(entity, kind, names);
    }
  }
  return masks;
}

/// Nothing if the written element lacks one of the nodes.
std::optional<CollapsedElement> with_nodes_of(const gmsh::ElementKind& simpler, std::span<const int> names,
                                              const std::vector<unsigned>& written) {
  CollapsedElement element{simpler.type, {}};
  for (const unsigned mask : corner_masks(simpler, names)) {
    const auto node = std::find(written.begin(), written.end(), mask);
    if (node == written.end()) return std::nullopt;
    element.nodes.push_back(static_cast<int>(node - written.begin()));
  }
  return element;
}

}  // namespace

std::optional<CollapsedElement> collapse(int type, std::span<const int> first_alike) {
  const gmsh::ElementKind written = gmsh::element_kind(type).value();
  const std::set<unsigned> edges = edges_of(written, first_alike);
  const std::set<int> distinct(first_alike.begin(), first_alike.end());
  // The complete elements come before those with nodes on their edges alone.
  for (int candidate = 1; candidate <= last_quadratic_type; ++candidate) {
    const gmsh::ElementKind simpler = gmsh::element_kind(candidate).value();
    if (simpler.order != written.order || simpler.vertices.size() != distinct.size() ||
        dimension_of(simpler.shape) != dimension_of(written.shape))
      continue;
    std::vector<int> names(distinct.begin(), distinct.end());
    bool fits = edges_of(simpler, names) == edges;
    while (!fits && std::next_permutation(names.begin(), names.end())) fits = edges_of(simpler, names) == edges;
    if (!fits) continue;
    if (auto element = with_nodes_of(simpler, names, corner_masks(written, first_alike))) return element;
  }
  return std::nullopt;
}

}  // namespace lobatto::foreign
