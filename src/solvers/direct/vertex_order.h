#pragma once

#include <optional>
#include <span>
#include <vector>

namespace lobatto::direct {

/// Lists of numbers, one after the other.
struct Lists {
  std::vector<int> offsets{0};  ///< into `items`; one more than the lists
  std::vector<int> items;

  int count() const { return static_cast<int>(offsets.size()) - 1; }
  std::span<const int> operator[](int list) const {
    return {items.data() + offsets[list], items.data() + offsets[list + 1]};
  }
  void end_list() { offsets.push_back(static_cast<int>(items.size())); }
};

/// For each of `item_count` items, the lists that have it, ascending.
Lists transposed(const Lists& lists, int item_count);

/// For each vertex, the vertices of its cells, ascending. It is among them.
Lists vertex_graph(const Lists& vertices_of_cells, const Lists& cells_of_vertices);

/// The vertices in an order of elimination that makes little fill. This one is quick to find.
std::vector<int> minimum_degree_order(const Lists& graph);

/// A nested dissection by Scotch, which is the better order for a large graph. Absent in a build without Scotch 7.
std::optional<std::vector<int>> dissection_order(const Lists& graph);

}  // namespace lobatto::direct
