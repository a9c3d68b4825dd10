#include <algorithm>
#include <limits>
#include <string>
#include <tuple>

#include "basis/symmetry.h"
#include "mesh/topology/entity_table.h"
#include "space/numbering.h"

namespace lobatto {
namespace {

constexpr std::int32_t most_nodes = std::numeric_limits<std::int32_t>::max();

[[noreturn]] void refuse_node_count(int degree) {
  throw resource_error(
      "at degree " + std::to_string(degree) + " one rank would have more than " + std::to_string(most_nodes) + " nodes",
      "Use more ranks, a lower degree or fewer cells.");
}

/// How the first cell to touch an edge or face numbered its nodes.
struct FirstTouch {
  std::int32_t first_node = -1;
  std::int32_t offsets = 0;  ///< where in Numberer::offsets_ the nodes' offsets from first_node start
};

class Numberer {
 public:
  Numberer(const Space& space, const std::vector<NodeLayout>& layouts)
      : degree_(space.degree), next_(space.interior_count), vertex_nodes_(space.mesh->global_vertices.size(), -1) {
    std::array<std::size_t, 5> touches{};
    for (std::size_t block = 0; block < layouts.size(); ++block)
      for (const EntityNodes& entity : layouts[block].entities)
        touches[entity.vertices.size()] += space.mesh->blocks[block].count;
    // Most entities are touched at least twice.
    const auto prepare = [&](auto& table, std::size_t count) {
      if (count > 0) table.prepare(vertex_nodes_.size(), count * 5 / 8);
    };
    prepare(std::get<0>(tables_), touches[2]);
    prepare(std::get<1>(tables_), touches[3]);
    prepare(std::get<2>(tables_), touches[4]);
  }

  std::int32_t count() const { return next_; }

  std::vector<std::int32_t> number(const CellBlock& block, const NodeLayout& layout) {
    if (layout.node_count == layout.vertex_count) return number_vertices(block.vertices);
    std::vector<std::int32_t> offsets;
    for (const EntityNodes& entity : layout.entities) offsets.push_back(add_offsets(entity));
    std::vector<std::int32_t> cell_nodes(static_cast<std::size_t>(block.count) * layout.node_count);
    for (std::size_t cell = 0; cell < static_cast<std::size_t>(block.count); ++cell) {
      const std::int32_t* vertices = &block.vertices[cell * layout.vertex_count];
      std::int32_t* nodes = &cell_nodes[cell * layout.node_count];
      for (const int node : layout.interior) nodes[node] = next_interior_++;
      const std::int32_t* entity_offsets = offsets.data();
      for (const EntityNodes& entity : layout.entities) {
        with_vertex_count(entity.vertices.size(),
                          [&]<std::size_t N>() { this->number_entity<N>(entity, *entity_offsets, vertices, nodes); });
        ++entity_offsets;
      }
    }
    return cell_nodes;
  }

 private:
  /// Stores, for each of entity.nodes, its offset among the entity's nodes in the cell's own order.
  std::int32_t add_offsets(const EntityNodes& entity) {
    std::vector<int> sorted(entity.nodes.begin(), entity.nodes.begin() + entity.count);
    std::sort(sorted.begin(), sorted.end());
    const auto start = static_cast<std::int32_t>(offsets_.size());
    for (const int node : entity.nodes)
      offsets_.push_back(static_cast<int>(std::lower_bound(sorted.begin(), sorted.end(), node) - sorted.begin()));
    return start;
  }

  std::int32_t take(int count) {
    if (next_ > most_nodes - count) refuse_node_count(degree_);
    next_ += count;
    return next_ - count;
  }

  std::int32_t node_at(std::int32_t vertex) {
    std::int32_t& node = vertex_nodes_[vertex];
    if (node < 0) node = take(1);
    return node;
  }

  /// At degree 1 the nodes are the vertices, and a flat loop is several times faster.
  std::vector<std::int32_t> number_vertices(std::vector<std::int32_t> vertices) {
    for (std::int32_t& vertex : vertices) vertex = node_at(vertex);
    return vertices;
  }

  template <std::size_t N>
  void number_entity(const EntityNodes& entity, std::int32_t offsets, const std::int32_t* vertices,
                     std::int32_t* nodes) {
    std::array<std::int32_t, N> name;
    for (std::size_t i = 0; i < N; ++i) name[i] = vertices[entity.vertices[i]];
    if constexpr (N == 1) {
      nodes[entity.nodes[0]] = node_at(name[0]);
    } else {
      const int symmetry = orient(name);
      FirstTouch& touch = std::get<N - 2>(tables_)[name];
      if (touch.first_node < 0) touch = {take(entity.count), offsets + symmetry * entity.count};
      const std::int32_t first = touch.first_node;
      const int* offset = &offsets_[touch.offsets];
      for (const int node : entity.seen_through(symmetry)) nodes[node] = first + *offset++;
    }
  }

  int degree_;
  std::int32_t next_interior_ = 0;
  std::int32_t next_;
  std::vector<std::int32_t> vertex_nodes_;
  std::tuple<EntityTable<2, FirstTouch>, EntityTable<3, FirstTouch>, EntityTable<4, FirstTouch>> tables_;
  std::vector<int> offsets_;
};

}  // namespace

void number_local_nodes(Space& space, const std::vector<NodeLayout>& layouts) {
  const std::vector<CellBlock>& blocks = space.mesh->blocks;
  std::int64_t interior = 0;
  for (std::size_t block = 0; block < blocks.size(); ++block)
    interior += blocks[block].count * static_cast<std::int64_t>(layouts[block].interior.size());
  if (interior > most_nodes) refuse_node_count(space.degree);
  space.interior_count = static_cast<std::int32_t>(interior);

  Numberer numberer(space, layouts);
  for (std::size_t block = 0; block < blocks.size(); ++block)
    space.cell_nodes.push_back(numberer.number(blocks[block], layouts[block]));
  space.count = numberer.count();
}

void renumber(Space& space, const std::vector<std::int32_t>& numbers) {
  const auto replace = [&numbers, first = space.interior_count](std::vector<std::int32_t>& nodes) {
    for (std::int32_t& node : nodes)
      if (node >= first) node = numbers[node - first];
  };
  replace(space.halo.nodes);
  for (std::vector<std::int32_t>& nodes : space.cell_nodes) replace(nodes);
}

}  // namespace lobatto
