#include "solvers/direct/elimination.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_map>
#include <utility>

#include "base/exchange.h"
#include "base/phase.h"
#include "kernels/oriented.h"
#include "solvers/direct/vertex_order.h"

namespace lobatto::direct {
namespace {

/// All ranks' cells.
struct CellTables {
  Lists vertices;  ///< numbered from 0 without gaps
  Lists nodes;
  Lists of_vertices;
  int node_count = 0;
};

/// For each of this rank's cells: how many vertices and nodes it has, and then their global numbers.
std::vector<std::int64_t> cell_records(const Space& space) {
  const Mesh& mesh = *space.mesh;
  std::vector<std::int64_t> records;
  for (std::size_t block = 0; block < mesh.blocks.size(); ++block) {
    const CellBlock& cells = mesh.blocks[block];
    for (int cell = 0; cell < cells.count; ++cell) {
      const std::size_t width = space.cell_nodes[block].size() / cells.count;
      records.insert(records.end(), {std::ssize(cells.vertices_of(cell)), static_cast<std::int64_t>(width)});
      for (const int vertex : cells.vertices_of(cell)) records.push_back(mesh.global_vertices[vertex]);
      for (const int entry : std::span(space.cell_nodes[block]).subspan(cell * width, width))
        records.push_back(space.global_number(kernels::node_of(entry)));
    }
  }
  return records;
}

CellTables tables_of(const std::vector<std::int64_t>& records, int node_count) {
  CellTables cells{{}, {}, {}, node_count};
  std::unordered_map<std::int64_t, int> numbers;
  for (auto next = records.begin(); next != records.end();) {
    const auto first_node = next + 2 + next[0], end = first_node + next[1];
    for (next += 2; next != first_node; ++next)
      cells.vertices.items.push_back(numbers.try_emplace(*next, static_cast<int>(numbers.size())).first->second);
    for (; next != end; ++next) cells.nodes.items.push_back(static_cast<int>(*next));
    cells.vertices.end_list();
    cells.nodes.end_list();
  }
  cells.of_vertices = transposed(cells.vertices, static_cast<int>(numbers.size()));
  return cells;
}

/// A vertex that the cells of a node have in common, if there is one.
int vertex_near(const CellTables& cells, std::span<const int> cells_of_node) {
  const std::span<const int> candidates = cells.vertices[cells_of_node.front()];
  return *std::ranges::max_element(candidates, {}, [&](int vertex) {
    return std::ranges::count_if(cells_of_node,
                                 [&](int cell) { return std::ranges::binary_search(cells.of_vertices[vertex], cell); });
  });
}

void append_distinct(std::vector<int> items, Lists& lists) {
  std::ranges::sort(items);
  lists.items.insert(lists.items.end(), items.begin(), std::unique(items.begin(), items.end()));
  lists.end_list();
}

/// Gives each cell the masters of its nodes, and a vertex near each, so that the order knows what the links couple.
CellTables with_masters(const CellTables& cells, std::vector<std::array<std::int64_t, 2>> links) {
  std::ranges::sort(links);
  const Lists cells_of_nodes = transposed(cells.nodes, cells.node_count);
  std::vector<int> near(cells.node_count, -1);
  for (const auto& [slave, master] : links)
    if (near[master] < 0) near[master] = vertex_near(cells, cells_of_nodes[static_cast<int>(master)]);
  CellTables linked{{}, {}, {}, cells.node_count};
  for (int cell = 0; cell < cells.nodes.count(); ++cell) {
    std::vector<int> vertices(cells.vertices[cell].begin(), cells.vertices[cell].end());
    std::vector<int> nodes(cells.nodes[cell].begin(), cells.nodes[cell].end());
    for (const std::int64_t node : cells.nodes[cell])
      for (auto link = std::ranges::lower_bound(links, node, {}, [](const auto& one) { return one[0]; });
           link != links.end() && (*link)[0] == node; ++link) {
        nodes.push_back(static_cast<int>((*link)[1]));
        vertices.push_back(near[(*link)[1]]);
      }
    append_distinct(std::move(vertices), linked.vertices);
    append_distinct(std::move(nodes), linked.nodes);
  }
  linked.of_vertices = transposed(linked.vertices, cells.of_vertices.count());
  return linked;
}

/// The representative of an item's set, where a representative links to itself.
int root_of(std::vector<int>& links, int item) {
  while (links[item] != item) item = links[item] = links[links[item]];
  return item;
}

/// The elimination tree of the vertices. A front is named by its vertex's place in the order.
struct Fronts {
  std::vector<int> parent;     ///< a root has the number of fronts
  std::vector<int> postorder;  ///< each subtree in one run, with its root last
  Lists cells;                 ///< those that each front sums: the ones whose first vertex is its own
};

Fronts fronts_of(const CellTables& cells, const std::vector<int>& order) {
  const int count = static_cast<int>(order.size());
  Lists front_of_cell{std::vector<int>(cells.vertices.count() + 1), std::vector<int>(cells.vertices.count(), -1)};
  std::iota(front_of_cell.offsets.begin(), front_of_cell.offsets.end(), 0);
  std::vector<int> parent(count, count), links(count), sizes(count + 1, 1);
  std::iota(links.begin(), links.end(), 0);
  for (int front = 0; front < count; ++front)
    for (const int cell : cells.of_vertices[order[front]]) {
      int& first = front_of_cell.items[cell];
      if (first < 0) first = front;
      const int child = root_of(links, first);
      if (child == front) continue;
      parent[child] = links[child] = front;
      sizes[front] += sizes[child];
    }

  // Each subtree takes the last free places of its parent's run.
  std::vector<int> free_end(count + 1, count), postorder(count);
  for (int front = count - 1; front >= 0; --front) {
    free_end[front] = free_end[parent[front]] - 1;
    postorder[free_end[front]] = front;
    free_end[parent[front]] -= sizes[front];
  }
  return {std::move(parent), std::move(postorder), transposed(front_of_cell, count)};
}

/// A node is in every front on the paths from its cells to their lowest common ancestor, which eliminates it. The
/// fronts' sizes are counted by differences (Gilbert, Ng and Peyton, SIAM J. Matrix Anal. Appl. 15, 1994).
Elimination eliminate_by(const CellTables& cells, const std::vector<int>& vertex_order, int components) {
  const Fronts fronts = fronts_of(cells, vertex_order);
  const int count = static_cast<int>(vertex_order.size());
  std::vector<int> links(count + 1), sizes(count + 1), first(cells.node_count, -1), last = first;
  std::vector<int> eliminated_in(cells.node_count, count);
  std::iota(links.begin(), links.end(), 0);
  for (const int front : fronts.postorder) {
    for (const int cell : fronts.cells[front])
      for (const int node : cells.nodes[cell]) {
        ++sizes[front];
        if (last[node] < 0) first[node] = front;
        if (last[node] >= 0) --sizes[root_of(links, last[node])];
        last[node] = front;
        eliminated_in[node] = root_of(links, first[node]);
      }
    links[front] = fronts.parent[front];
  }

  Lists front_of_node{std::vector<int>(cells.node_count + 1), std::move(eliminated_in)};
  std::iota(front_of_node.offsets.begin(), front_of_node.offsets.end(), 0);
  const Lists pivots = transposed(front_of_node, count + 1);
  Elimination result;
  for (const int front : fronts.postorder) {
    result.nodes.insert(result.nodes.end(), pivots[front].begin(), pivots[front].end());
    const int left = sizes[front] - static_cast<int>(pivots[front].size());
    sizes[fronts.parent[front]] += left;
    const double rows = 1.0 * components * sizes[front], rest = 1.0 * components * left;
    result.size.entries += (rows * (rows + 1) - rest * (rest + 1)) / 2;
    result.size.flops += (rows * rows * rows - rest * rest * rest) / 3;
  }
  // A node may join parts that share no vertex, across a period.
  result.nodes.insert(result.nodes.end(), pivots[count].begin(), pivots[count].end());
  return result;
}

Elimination best_elimination(const CellTables& cells, int components) {
  // Dissection takes as long as this many operations of the factorisation, for each vertex.
  constexpr double dissection_flops = 4e5;
  const Lists graph = vertex_graph(cells.vertices, cells.of_vertices);
  Elimination quick = eliminate_by(cells, minimum_degree_order(graph), components);
  if (quick.size.flops < 2 * dissection_flops * graph.count()) return quick;
  const std::optional<std::vector<int>> order = dissection_order(graph);
  if (!order) return quick;
  Elimination dissected = eliminate_by(cells, *order, components);
  return dissected.size.flops < quick.size.flops ? std::move(dissected) : std::move(quick);
}

}  // namespace

Elimination plan_elimination(const Space& space, int components, std::vector<std::array<std::int64_t, 2>> links) {
  const Phase phase("Ordering");
  const Communicator& communicator = space.mesh->communicator;
  Mail<std::int64_t> mail;
  communicator.together([&] { mail[0] = cell_records(space); });
  std::vector<std::int64_t> records = deliver(communicator, std::move(mail));
  links = deliver(communicator, Mail<std::array<std::int64_t, 2>>{{0, std::move(links)}});
  Elimination result;
  communicator.together([&] {
    if (!communicator.is_root()) return;
    CellTables cells = tables_of(std::exchange(records, {}), static_cast<int>(space.global_count));
    if (!links.empty()) cells = with_masters(cells, std::move(links));
    result = best_elimination(cells, components);
  });
  result.degree = space.degree;
  communicator.broadcast(result.size);
  return result;
}

}  // namespace lobatto::direct
