#include "space/edge_space.h"

#include <algorithm>
#include <atomic>
#include <map>
#include <utility>

#include "base/large_vector.h"
#include "basis/symmetry.h"
#include "kernels/oriented.h"
#include "space/numbering.h"

namespace lobatto {
namespace {

using kernels::difference_bit;
using kernels::flip_bit;
using kernels::is_difference;
using kernels::is_flipped;
using kernels::node_of;

/// Where an element's unknowns lie, and what they are when an edge or face is turned.
struct EdgeLayout {
  NodeLayout nodes;
  /// [entity][symmetry][node], beside EntityNodes::nodes: that unknown as an entry into the entity's own nodes.
  std::vector<std::vector<int>> entries;
};

/// `seen` are an entity's own segments, for one order of its vertices.
void add_view(const NedelecElement& element, const std::vector<Segment>& seen, EntityNodes& entity,
              std::vector<int>& entries) {
  const bool has_pairs = entity.vertices.size() == 3;
  for (int own = 0; own < std::ssize(seen); ++own) {
    int unknown = node_of(find_segment(element.segments(), seen[own]));
    if (has_pairs) {  // a pair keeps its order, however its triangle is turned
      const std::vector<int>& pairs = element.pairs();
      unknown = pairs[unknown < element.size() ? (unknown - pairs[0]) / 2 : unknown - element.size()] + own % 2;
    }
    entity.nodes.push_back(unknown);
    const Segment& segment = element.segments()[unknown];
    const int entry = find_segment(seen, segment);
    const int first = own - own % 2;
    entries.push_back(entry >= 0 ? entry : first | difference_bit | (segment.tail == seen[first].head ? 0 : flip_bit));
  }
}

EdgeLayout edge_layout(Shape shape, int degree) {
  const NedelecElement& element = nedelec_element(shape, degree);
  const ReferenceCell& cell = reference_cell(shape);
  EdgeLayout layout{{static_cast<int>(cell.vertices.size()), element.size(), {}, {}}, {}};
  for (const Segment& segment : element.segments_inside(cell.entities[3][0]))
    layout.nodes.interior.push_back(find_segment(element.segments(), segment));
  for (int dimension = 1; dimension <= std::min(2, degree); ++dimension)
    for (const SubEntity& side : cell.entities[dimension]) {
      EntityNodes& entity =
          layout.nodes.entities.emplace_back(EntityNodes{dimension,
                                                         static_cast<int>(&side - cell.entities[dimension].data()),
                                                         side.vertices,
                                                         static_cast<int>(element.segments_inside(side).size()),
                                                         {}});
      std::vector<int>& entries = layout.entries.emplace_back();
      with_vertex_count(side.vertices.size(), [&]<std::size_t N>() {
        for (const auto& symmetry : symmetries<N>) {
          SubEntity turned{side.shape, {}};
          for (const int vertex : symmetry) turned.vertices.push_back(side.vertices[vertex]);
          add_view(element, element.segments_inside(turned), entity, entries);
        }
      });
    }
  return layout;
}

using Aliases = std::map<std::pair<int, Entity>, std::array<std::int64_t, 4>>;

/// The symmetry that puts the entity's vertices in the order that all its cells and periodic partners agree on.
int agreed_symmetry(const Mesh& mesh, const Aliases& aliases, int block, int cell, const EntityNodes& entity) {
  const auto alias = aliases.find({entity.dimension, {block, cell, entity.index}});
  const std::span<const std::int32_t> vertices = mesh.blocks[block].vertices_of(cell);
  return with_vertex_count(entity.vertices.size(), [&]<std::size_t N>() {
    std::array<std::int64_t, N> name{};
    for (std::size_t i = 0; i < N; ++i)
      name[i] = alias == aliases.end() ? mesh.global_vertices[vertices[entity.vertices[i]]] : alias->second[i];
    return orient(name);
  });
}

/// `plain` is scratch.
void orient_cell(Space& space, int block, int cell, const EdgeLayout& layout, const Aliases& aliases,
                 std::vector<int>& plain) {
  int* row = &space.cell_nodes[block][std::int64_t{cell} * layout.nodes.node_count];
  plain.assign(row, row + layout.nodes.node_count);
  for (std::size_t index = 0; index < layout.entries.size(); ++index) {
    const EntityNodes& entity = layout.nodes.entities[index];
    const int symmetry = agreed_symmetry(*space.mesh, aliases, block, cell, entity);
    const std::span<const int> unknowns = entity.seen_through(symmetry);
    for (int own = 0; own < entity.count; ++own) {
      const int entry = layout.entries[index][symmetry * entity.count + own];
      row[unknowns[own]] = plain[unknowns[node_of(entry)]] | (entry & (flip_bit | difference_bit));
    }
  }
}

/// Copies the cells' rows, with a third entry for each pair of unknowns on a triangle. Where one of a pair is a
/// difference of two nodes (kernels/oriented.h), mend(difference, other, third, difference_comes_first) rewrites the
/// three.
template <class Mend>
std::vector<int> with_thirds(const NedelecElement& element, std::span<const int> cell_nodes, const Mend& mend) {
  const std::size_t width = element.segments().size();
  const std::int64_t cells = std::ssize(cell_nodes) / element.size();
  std::vector<int> table = large_vector(cells * width, -1);
  for_each_index(cells, 512, [&](std::int64_t cell) {
    int* row = &table[cell * width];
    int* third = std::copy_n(&cell_nodes[cell * element.size()], element.size(), row);
    for (const int pair : element.pairs()) {
      const bool first = is_difference(row[pair]);
      if (first || is_difference(row[pair + 1]))
        mend(row[first ? pair : pair + 1], row[first ? pair + 1 : pair], *third, first);
      ++third;
    }
  });
  return table;
}

/// Of the two nodes of a difference, the one that the pair's other entry does not name.
int unnamed_node(int difference, int other) { return 2 * node_of(difference) + 1 - node_of(other); }

}  // namespace

int find_segment(std::span<const Segment> among, Segment segment) {
  for (int i = 0; i < std::ssize(among); ++i) {
    if (among[i] == segment) return i;
    if (among[i] == Segment{segment.head, segment.tail}) return i | flip_bit;
  }
  return -1;
}

Space make_edge_space(const Mesh& mesh, int degree) {
  Space space = make_space(mesh, degree, [&](Shape shape) { return edge_layout(shape, degree).nodes; });
  if (mesh.communicator.any(space.count > kernels::most_oriented_nodes))
    throw resource_error("a rank has more than 2^29 unknowns of edge elements", "Use more ranks.");
  Aliases aliases;
  for (const PeriodicEntity& periodic : mesh.periodic)
    aliases[{periodic.dimension, periodic.entity}] = periodic.aliases;
  for (int block = 0; block < std::ssize(mesh.blocks); ++block) {
    const EdgeLayout layout = edge_layout(mesh.blocks[block].shape, degree);
    for_each_range(mesh.blocks[block].count, 512, [&](std::int64_t begin, std::int64_t end) {
      std::vector<int> plain;
      for (std::int64_t cell = begin; cell < end; ++cell)
        orient_cell(space, block, static_cast<int>(cell), layout, aliases, plain);
    });
  }
  return space;
}

std::vector<int> segment_nodes(const NedelecElement& element, std::span<const int> cell_nodes) {
  return with_thirds(element, cell_nodes, [](int& difference, int other, int& third, bool comes_first) {
    // The third side is the second less the first, in which the other entry's node cancels.
    const int node = unnamed_node(difference, other);
    const bool flipped = is_flipped(difference) != ((node == node_of(difference)) != comes_first);
    third = node | (flipped ? flip_bit : 0);
    difference = -1;
  });
}

std::vector<int> function_nodes(const NedelecElement& element, std::span<const int> cell_nodes) {
  std::vector<int> table =
      with_thirds(element, cell_nodes, [](int& difference, int& other, int& third, bool /*first*/) {
        difference = unnamed_node(difference, other);
        third = std::exchange(other, -1);
      });
  for_each_index(std::ssize(table), 1 << 16,
                 [&](std::int64_t i) { table[i] = table[i] < 0 ? table[i] : node_of(table[i]); });
  return table;
}

std::vector<int> segment_ends(const Space& edges, const Space& nodes) {
  std::vector<int> ends = large_vector<int>(2 * static_cast<std::size_t>(edges.count));
  for (std::size_t block = 0; block < edges.cell_nodes.size(); ++block) {
    const NedelecElement& element = nedelec_element(edges.mesh->blocks[block].shape, edges.degree);
    const std::vector<int> table = segment_nodes(element, edges.cell_nodes[block]);
    const std::int64_t lattice_size = element.lattice().size();
    const std::vector<Segment>& segments = element.segments();
    // The cells that share a segment all write the same ends.
    const auto set_end = [&](int end, int node) { std::atomic_ref(ends[end]).store(node, std::memory_order_relaxed); };
    for_each_index(edges.mesh->blocks[block].count, 512, [&](std::int64_t cell) {
      const int* lattice = &nodes.cell_nodes[block][cell * lattice_size];
      const int* entry = &table[cell * segments.size()];
      for (const Segment& segment : segments) {
        if (*entry >= 0) {
          set_end(2 * node_of(*entry) + (is_flipped(*entry) ? 1 : 0), lattice[segment.tail]);
          set_end(2 * node_of(*entry) + (is_flipped(*entry) ? 0 : 1), lattice[segment.head]);
        }
        ++entry;
      }
    });
  }
  return ends;
}

}  // namespace lobatto
