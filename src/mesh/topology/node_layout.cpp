#include "mesh/topology/node_layout.h"

#include <algorithm>

#include "basis/symmetry.h"

namespace lobatto {
namespace {

std::vector<int> interior_nodes(const Element& element) {
  const Shape shape = element.shape();
  const int dimension = dimension_of(shape);
  std::vector<int> nodes = element.closure(dimension, 0);
  if (dimension == 0) return nodes;
  const int sides = static_cast<int>(reference_cell(shape).entities[dimension - 1].size());
  for (int side = 0; side < sides; ++side)
    for (const int node : element.closure(dimension - 1, side)) nodes[node] = -1;
  std::erase(nodes, -1);
  return nodes;
}

EntityNodes entity_nodes(const Element& element, int dimension, int index) {
  const SubEntity& entity = reference_cell(element.shape()).entities[dimension][index];
  const Element& own = lagrange_element(entity.shape, element.degree());
  const std::vector<int> inside = interior_nodes(own);
  EntityNodes result{dimension, index, entity.vertices, static_cast<int>(inside.size()), {}};
  with_vertex_count(entity.vertices.size(), [&]<std::size_t N>() {
    for (const auto& symmetry : symmetries<N>) {
      const std::vector<int> turned = nodes_on(own, {entity.shape, {symmetry.begin(), symmetry.end()}});
      for (const int node : inside) result.nodes.push_back(element.closure(dimension, index)[turned[node]]);
    }
  });
  return result;
}

}  // namespace

NodeLayout node_layout(Shape shape, int degree) {
  const Element& element = lagrange_element(shape, degree);
  const ReferenceCell& cell = reference_cell(shape);
  NodeLayout layout{static_cast<int>(cell.vertices.size()), element.size(), interior_nodes(element), {}};
  for (int dimension = 0; dimension < dimension_of(shape); ++dimension)
    for (int index = 0; index < static_cast<int>(cell.entities[dimension].size()); ++index)
      layout.entities.push_back(entity_nodes(element, dimension, index));
  std::erase_if(layout.entities, [](const EntityNodes& entity) { return entity.count == 0; });
  const auto lowest = [](const EntityNodes& entity) {
    return *std::min_element(entity.nodes.begin(), entity.nodes.end());
  };
  std::sort(layout.entities.begin(), layout.entities.end(),
            [&](const EntityNodes& a, const EntityNodes& b) { return lowest(a) < lowest(b); });
  return layout;
}

}  // namespace lobatto
