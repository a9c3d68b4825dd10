#pragma once

#include <span>
#include <vector>

#include "basis/element.h"

namespace lobatto {

/// An element's nodes inside one of its vertices, edges or faces.
struct EntityNodes {
  int dimension = 0;
  int index = 0;  ///< among the reference cell's entities of that dimension
  std::vector<int> vertices;
  int count = 0;
  std::vector<int> nodes;  ///< [symmetry][node]

  /// In the node order of the entity's own element, laid on the vertices as that symmetry lists them.
  std::span<const int> seen_through(int symmetry) const {
    return {nodes.data() + static_cast<std::size_t>(symmetry) * count, static_cast<std::size_t>(count)};
  }
};

/// An element's nodes by the entity that they lie inside.
struct NodeLayout {
  int vertex_count = 0;
  int node_count = 0;
  std::vector<int> interior;          ///< ascending
  std::vector<EntityNodes> entities;  ///< those that have nodes, by their lowest node; not the cell itself
};

NodeLayout node_layout(Shape shape, int degree);

}  // namespace lobatto
