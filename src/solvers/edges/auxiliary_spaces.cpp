#include "solvers/edges/auxiliary_spaces.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "mesh/geometry/vectors.h"
#include "operators/assembly.h"
#include "operators/links.h"
#include "solvers/amg/level_checks.h"
#include "space/edge_space.h"

namespace lobatto {
namespace {

/// From each edge's tail to its head. The nodes' own coordinates would not do across a period.
std::vector<Point> edge_vectors(const Space& edges) {
  std::vector<Point> vectors(edges.count);
  for (std::size_t index = 0; index < edges.cell_nodes.size(); ++index) {
    const CellBlock& block = edges.mesh->blocks[index];
    std::vector<Segment> corners;
    const Element& geometry = lagrange_element(block.shape, block.order);
    for (const Segment& segment : nedelec_element(block.shape, 1).segments())
      corners.push_back({geometry.closure(0, segment.tail)[0], geometry.closure(0, segment.head)[0]});
    auto entry = edges.cell_nodes[index].begin();
    for (int cell = 0; cell < block.count; ++cell)
      for (auto [tail, head] : corners) {
        if (kernels::is_flipped(*entry)) std::swap(tail, head);
        vectors[kernels::node_of(*entry++)] =
            difference(block.coordinates_of(cell)[head], block.coordinates_of(cell)[tail]);
      }
  }
  return vectors;
}

/// The matrix from the nodes to the free edges with weight(edge, node, whether it is the head) at an edge's ends.
template <class Weight>
DistributedMatrix from_ends(const DiscreteGradient& gradient, const std::vector<int>& ends,
                            const std::vector<OwnedEntry>& ghosts, const Weight& weight) {
  const Dofs& edges = *gradient.edges();
  HostRows rows;
  auto fixed = edges.fixed().begin();
  for (int edge = 0; edge < edges.owned_size(); ++edge) {
    std::array<std::pair<int, double>, 2> entries{};
    if (fixed != edges.fixed().end() && *fixed == edge) {
      ++fixed;
    } else {
      for (const int end : {0, 1}) entries[end] = {ends[2 * edge + end], weight(edge, ends[2 * edge + end], end == 1)};
    }
    if (entries[0].first > entries[1].first) std::swap(entries[0], entries[1]);
    if (entries[0].first == entries[1].first) entries[0].second += std::exchange(entries[1].second, 0);
    for (const auto& [column, value] : entries) {
      if (value == 0) continue;
      rows.columns.push_back(column);
      rows.values.push_back(value);
    }
    rows.offsets.push_back(std::ssize(rows.values));
  }
  const MatrixShape shape{edges.space().owned_count, gradient.nodes()->space().count};
  return {{edges.device(), shape, rows}, ghosts, edges.communicator()};
}

/// Takes a map from the values at the nodes to one from their unknowns, with none for those that are `left_out`.
DistributedMatrix from_unknowns(DistributedMatrix map, const Dofs& nodes, std::span<const int> left_out) {
  if (!nodes.links()) return map;
  const int count = nodes.space().owned_count;
  HostRows kept;
  for (int node = 0; node < count; ++node) {
    if (!std::ranges::binary_search(left_out, node)) kept.columns.push_back(node);
    kept.offsets.push_back(std::ssize(kept.columns));
  }
  kept.values.assign(kept.columns.size(), 1);
  const DistributedMatrix choice{{nodes.device(), {count, count}, kept}, {}, nodes.communicator()};
  return product(map, product(nodes.links()->resolved->plus_identity(1), choice));
}

}  // namespace

AuxiliarySpaces make_auxiliary_spaces(DistributedMatrix matrix, const DiscreteGradient& gradient,
                                      std::optional<DistributedMatrix> on_gradients) {
  const Dofs& nodes = *gradient.nodes();
  const std::vector<OwnedEntry> ghosts = ghost_owners(nodes.space());
  const std::vector<int> ends = gradient.ends().download();
  std::vector<char> is_fixed(nodes.size());
  for (const int node : nodes.fixed()) is_fixed[node] = 1;
  const std::span<const int> hanging = nodes.links() ? nodes.links()->given->slaves() : std::span<const int>();
  for (const int node : hanging) is_fixed[node] = 0;
  const auto difference_of_ends = [&](int /*edge*/, int node, bool is_head) {
    return is_fixed[node] != 0 ? 0.0 : is_head ? 1.0 : -1.0;
  };
  AuxiliarySpaces spaces{amg::without_zeros(std::move(matrix)),
                         {},
                         from_unknowns(from_ends(gradient, ends, ghosts, difference_of_ends), nodes, nodes.fixed()),
                         std::nullopt};
  if (on_gradients) spaces.on_gradients = with_raised_diagonal(amg::without_zeros(std::move(*on_gradients)));

  const std::vector<Point> vectors = edge_vectors(gradient.edges()->space());
  const BoundingBox box = bounding_box(*nodes.space().mesh);
  const double unit = length_of(difference(box.upper, box.lower));
  for (int axis = 0; axis < 3; ++axis) {
    const auto half_length = [&](int edge, int /*node*/, bool /*is_head*/) {
      const bool is_rounding = std::abs(vectors[edge][axis]) < 1e-10 * length_of(vectors[edge]);
      return is_rounding ? 0 : vectors[edge][axis] / (2 * unit);
    };
    spaces.components.push_back(from_unknowns(from_ends(gradient, ends, ghosts, half_length), nodes, hanging));
  }
  return spaces;
}

DistributedMatrix with_raised_diagonal(DistributedMatrix matrix) {
  return amg::with_full_diagonal(std::move(matrix), 1 + 1e-10);
}

}  // namespace lobatto
