#include "mesh/topology/node_numbers.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <limits>
#include <utility>

#include "base/large_vector.h"
#include "basis/symmetry.h"
#include "mesh/topology/entity_matcher.h"

namespace lobatto {
namespace {

template <class Number>
void require_numbers_for(std::int64_t count, int degree, std::string_view what) {
  constexpr std::int64_t most = std::numeric_limits<Number>::max();
  if (count > most)
    throw resource_error(fmt::format("at degree {} one rank would have more than {} {}", degree, most, what),
                         "Use more ranks, a lower degree or fewer cells.");
}

bool has_only_vertices(const NodeLayout& layout) {
  return layout.node_count == layout.vertex_count && std::ssize(layout.entities) == layout.vertex_count &&
         std::ranges::all_of(layout.entities, [](const EntityNodes& entity) {
           return entity.dimension == 0 && entity.nodes[0] == entity.vertices[0];
         });
}

/// At degree 1 the nodes are the vertices, and there is nothing to match.
NodeNumbers number_vertices(const Mesh& mesh) {
  std::int32_t count = 0;
  std::vector<std::int32_t> nodes(mesh.global_vertices.size(), -1);
  for (const CellBlock& block : mesh.blocks)
    for (const std::int32_t vertex : block.vertices) {
      // With no branch, which could not be predicted: -1 is the greatest of all without its sign.
      const auto node = static_cast<std::int32_t>(std::min<std::uint32_t>(nodes[vertex], count));
      nodes[vertex] = node;
      count += node == count ? 1 : 0;
    }
  NodeNumbers numbers{.count = count, .of_cells = {}};
  for (const CellBlock& block : mesh.blocks)
    numbers.of_cells.push_back(tabulated<std::int32_t>(std::ssize(block.vertices), 1 << 16,
                                                       [&](std::int64_t i) { return nodes[block.vertices[i]]; }));
  return numbers;
}

/// Gives the numbers that one pass over the cells would, in steps that each run on all threads:
/// 1. Each cell but the first at an entity links its entries to that cell's.
/// 2. The entries that have no link are counted, and then numbered.
/// 3. The links are followed.
/// A link is 1 plus the index of an entry among those of all blocks.
class NodeNumberer {
 public:
  NodeNumberer(const Mesh& mesh, const std::vector<NodeLayout>& layouts, int degree) : mesh_(mesh), layouts_(layouts) {
    std::int64_t interior = 0;
    for (int block = 0; block < std::ssize(layouts); ++block) {
      const int cells = mesh.blocks[block].count, grain = std::max(1, (1 << 15) / layouts[block].node_count);
      for (int cell = 0; cell < cells; cell += grain) {
        const int end = std::min(cells, cell + grain);
        ranges_.push_back({block, cell, end, interior, 0});
        interior += (end - cell) * std::ssize(layouts[block].interior);
      }
      first_entries_.push_back(first_entries_.back() + std::int64_t{cells} * layouts[block].node_count);
    }
    require_numbers_for<std::int32_t>(interior, degree, "nodes");
    require_numbers_for<std::uint32_t>(first_entries_.back(), degree, "nodes, counted once for each cell");
    for (std::size_t block = 0; block < layouts.size(); ++block) {
      numbers_.of_cells.push_back(large_vector<std::int32_t>(first_entries_[block + 1] - first_entries_[block]));
      linked_.push_back(unfilled_vector<std::uint32_t>(mesh.blocks[block].count));
    }
    link_entries();
    for_each_index(std::ssize(ranges_), 1, [&](std::int64_t range) { count_unlinked(ranges_[range]); });
    std::int64_t count = interior;
    for (CellRange& range : ranges_) count += std::exchange(range.first_node, count);
    require_numbers_for<std::int32_t>(count, degree, "nodes");
    for_each_index(std::ssize(ranges_), 1, [&](std::int64_t range) { number_unlinked(ranges_[range]); });
    for_each_index(std::ssize(ranges_), 1, [&](std::int64_t range) { follow_links(ranges_[range]); });
    numbers_.interior_count = static_cast<std::int32_t>(interior);
    numbers_.count = static_cast<std::int32_t>(count);
  }

  NodeNumbers take() { return std::move(numbers_); }

 private:
  struct CellRange {
    int block, first, end;
    std::int64_t first_interior;
    std::int64_t first_node;  ///< of the others that it meets first; after counting, and until the sum, how many
  };

  std::int32_t* row(int block, std::int64_t cell) {
    return numbers_.of_cells[block].data() + cell * layouts_[block].node_count;
  }

  /// The entity's nodes in the cell's element, in the order that all its cells agree on.
  const int* agreed_nodes(const Entity& at) const {
    const NodeLayout& layout = layouts_[at.block];
    const EntityNodes& entity = layout.entities[at.index];
    if (entity.count == 1) return entity.nodes.data();
    const std::int32_t* vertices = &mesh_.blocks[at.block].vertices[std::int64_t{at.cell} * layout.vertex_count];
    const int symmetry = with_vertex_count(entity.vertices.size(), [&]<std::size_t N>() {
      std::array<std::int32_t, N> name;
      for (std::size_t i = 0; i < N; ++i) name[i] = vertices[entity.vertices[i]];
      return orient(name);
    });
    return entity.seen_through(symmetry).data();
  }

  void link_entries() {
    EntityMatcher::Lists entities;
    for (const NodeLayout& layout : layouts_) {
      entities.emplace_back();
      for (const EntityNodes& entity : layout.entities) entities.back().push_back(entity.vertices);
    }
    const Topology topology(mesh_);
    const EntityMatcher prototype(topology, entities);
    for_each_range(std::ssize(mesh_.global_vertices), 512, [&](std::int64_t begin, std::int64_t end) {
      EntityMatcher matcher = prototype;
      std::vector<const int*> nodes;
      for (std::int64_t vertex = begin; vertex < end; ++vertex)
        link(matcher.uses_at(static_cast<std::int32_t>(vertex)), nodes);
    });
  }

  void link(std::span<const EntityUse> uses, std::vector<const int*>& nodes) {
    if (nodes.size() < uses.size()) nodes.resize(uses.size());
    for (int use = 0; use < std::ssize(uses); ++use) {
      const Entity &own = uses[use].entity, &first = uses[uses[use].first].entity;
      const int* own_nodes = nodes[use] = agreed_nodes(own);
      const int* first_nodes = nodes[uses[use].first];
      const std::int64_t first_link =
          1 + first_entries_[first.block] + std::int64_t{first.cell} * layouts_[first.block].node_count;
      const std::int64_t has_link = uses[use].first != use ? 1 : 0;
      std::int32_t* entries = row(own.block, own.cell);
      const int count = layouts_[own.block].entities[own.index].count;
      for (int i = 0; i < count; ++i)
        entries[own_nodes[i]] = static_cast<std::int32_t>(has_link * (first_link + first_nodes[i]));
    }
  }

  void count_unlinked(CellRange& range) {
    std::vector<std::pair<int, int>> entities;  // a node of each, and how many it has
    for (const EntityNodes& entity : layouts_[range.block].entities)
      entities.emplace_back(entity.nodes[0], entity.count);
    int count = 0;
    for (int cell = range.first; cell < range.end; ++cell) {
      const std::int32_t* entries = row(range.block, cell);
      std::uint32_t linked = 0;
      for (std::size_t i = 0; i < entities.size(); ++i) {
        const int is_linked = entries[entities[i].first] != 0 ? 1 : 0;
        linked |= is_linked << i;
        count += (1 - is_linked) * entities[i].second;
      }
      linked_[range.block][cell] = linked;
    }
    range.first_node = count;
  }

  void number_unlinked(const CellRange& range) {
    const NodeLayout& layout = layouts_[range.block];
    std::vector<int> order;
    for (const EntityNodes& entity : layout.entities) {
      const auto first = order.insert(order.end(), entity.nodes.begin(), entity.nodes.begin() + entity.count);
      std::sort(first, order.end());
    }
    auto next_interior = static_cast<std::int32_t>(range.first_interior);
    auto next = static_cast<std::int32_t>(range.first_node);
    for (int cell = range.first; cell < range.end; ++cell) {
      std::int32_t* entries = row(range.block, cell);
      for (const int node : layout.interior) entries[node] = next_interior++;
      for (const int node : order) {
        const int is_new = entries[node] == 0 ? 1 : 0;
        entries[node] += is_new * next;
        next += is_new;
      }
    }
  }

  void follow_links(const CellRange& range) {
    const std::vector<EntityNodes>& entities = layouts_[range.block].entities;
    for (int cell = range.first; cell < range.end; ++cell) {
      std::int32_t* entries = row(range.block, cell);
      for (std::uint32_t left = linked_[range.block][cell]; left != 0; left &= left - 1)
        for (const int node : entities[std::countr_zero(left)].seen_through(0)) {
          const std::int64_t entry = static_cast<std::uint32_t>(entries[node]) - 1;
          int block = range.block;
          while (entry < first_entries_[block]) --block;
          entries[node] = numbers_.of_cells[block][entry - first_entries_[block]];
        }
    }
  }

  const Mesh& mesh_;
  const std::vector<NodeLayout>& layouts_;
  std::vector<CellRange> ranges_;
  std::vector<std::int64_t> first_entries_{0};      ///< [block], and then the end
  std::vector<std::vector<std::uint32_t>> linked_;  ///< [block][cell]: a bit for each entity, of at most 26
  NodeNumbers numbers_;
};

}  // namespace

NodeNumbers number_nodes(const Mesh& mesh, const std::vector<NodeLayout>& layouts, int degree) {
  if (std::ranges::all_of(layouts, has_only_vertices)) return number_vertices(mesh);
  return NodeNumberer(mesh, layouts, degree).take();
}

}  // namespace lobatto
