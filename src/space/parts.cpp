#include "space/parts.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "base/exchange.h"
#include "basis/element.h"
#include "space/numbering_halo.h"
#include "space/space.h"

namespace lobatto {
namespace {

/// The least degree at which every face has a node of its own, if that is wanted.
int joining_degree(const Mesh& mesh, Joining joining) {
  if (joining == Joining::nodes) return 1;
  const auto has_triangles = [&](const CellBlock& block) { return mesh.dimension == 3 && !is_tensor(block.shape); };
  return std::any_of(mesh.blocks.begin(), mesh.blocks.end(), has_triangles) ? 3 : 2;
}

/// Leaves each cell only its nodes inside it and inside its faces.
void drop_edge_nodes(Space& space) {
  const Mesh& mesh = *space.mesh;
  for (std::size_t block = 0; block < mesh.blocks.size() && mesh.dimension > 1; ++block) {
    const Shape shape = mesh.blocks[block].shape;
    const Element& element = lagrange_element(shape, space.degree);
    std::vector<char> is_dropped(element.size());
    for (int edge = 0; edge < std::ssize(reference_cell(shape).entities[mesh.dimension - 2]); ++edge)
      for (const int node : element.closure(mesh.dimension - 2, edge)) is_dropped[node] = 1;
    std::vector<std::int32_t>& nodes = space.cell_nodes[block];
    std::size_t kept = 0;
    for (std::size_t i = 0; i < nodes.size(); ++i)
      if (is_dropped[i % is_dropped.size()] == 0) nodes[kept++] = nodes[i];
    nodes.resize(kept);
  }
}

std::size_t nodes_per_cell(const Space& space, std::size_t block) {
  return space.cell_nodes[block].size() / std::max(1, space.mesh->blocks[block].count);
}

/// For each node, the lowest node that this rank's cells join it to; -1 if none has it.
std::vector<std::int32_t> local_roots(const Space& space) {
  std::vector<std::int32_t> parent(space.count);
  std::iota(parent.begin(), parent.end(), 0);
  const auto root_of = [&](std::int32_t node) {
    while (parent[node] != node) node = parent[node] = parent[parent[node]];
    return node;
  };
  for (std::size_t block = 0; block < space.cell_nodes.size(); ++block) {
    const std::vector<std::int32_t>& nodes = space.cell_nodes[block];
    const std::size_t corners = nodes_per_cell(space, block);
    for (std::size_t first = 0; first < nodes.size(); first += corners) {
      std::int32_t root = root_of(nodes[first]);
      for (std::size_t corner = 1; corner < corners; ++corner) {
        const std::int32_t other = root_of(nodes[first + corner]);
        parent[std::max(root, other)] = std::min(root, other);
        root = std::min(root, other);
      }
    }
  }
  for (std::int32_t& node : parent) node = parent[node];  // a parent comes before its child
  std::vector<std::int32_t> roots(space.count, -1);
  for (const std::vector<std::int32_t>& nodes : space.cell_nodes)
    for (const std::int32_t node : nodes) roots[node] = parent[node];
  return roots;
}

/// A connected set of one rank's cells, named by its lowest node.
struct RankPiece {
  int rank = 0;
  std::int32_t root = 0;

  auto operator<=>(const RankPiece&) const = default;

  /// A pseudo-random coin toss that gives the same result on every rank.
  bool is_head(int round) const {
    std::uint64_t bits = (static_cast<std::uint64_t>(rank) << 32 | root) + round * std::uint64_t{0x9e3779b97f4a7c15};
    for (int turn = 0; turn < 2; ++turn) bits = (bits ^ bits >> 32) * 0xd6e8feb86659fd93;
    return bits >> 63 != 0;
  }
};

/// A piece of this rank, and one that it touches.
using PieceLink = std::array<RankPiece, 2>;

/// Pieces by their roots, each with the piece that it has joined.
using Mergers = std::map<std::int32_t, RankPiece>;

std::vector<PieceLink> distinct_links(std::vector<PieceLink> links) {
  std::sort(links.begin(), links.end());
  links.erase(std::unique(links.begin(), links.end()), links.end());
  return links;
}

std::vector<PieceLink> links_across_ranks(const Space& space, const std::vector<std::int32_t>& roots) {
  const Communicator& communicator = space.mesh->communicator;
  const HaloPlan& halo = space.halo;
  std::vector<std::int32_t> own(halo.nodes.size());
  std::transform(halo.nodes.begin(), halo.nodes.end(), own.begin(), [&](std::int32_t node) { return roots[node]; });
  const std::vector<std::int32_t> theirs = swap_with_neighbours(communicator, halo, own);
  std::vector<PieceLink> links;
  for (std::size_t i = 0; i < halo.ranks.size(); ++i)
    for (int entry = halo.offsets[i]; entry < halo.offsets[i + 1]; ++entry)
      if (own[entry] >= 0) links.push_back({{{communicator.rank(), own[entry]}, {halo.ranks[i], theirs[entry]}}});
  return distinct_links(std::move(links));
}

/// Random-mate contraction: in each round, every piece that tosses tails joins a neighbour that tosses heads, which
/// takes over its links. The rounds grow as the logarithm of the ranks, and a rank talks only to its pieces'
/// neighbours.
std::vector<Mergers> merge_pieces(std::vector<PieceLink> links, const Communicator& communicator) {
  std::vector<Mergers> rounds;
  for (int round = 0; communicator.any(!links.empty()); ++round) {
    Mergers& mergers = rounds.emplace_back();
    for (const auto& [own, other] : links)
      if (!own.is_head(round) && other.is_head(round)) mergers.emplace(own.root, other);
    const auto merged = [&](const RankPiece& own) { return mergers.contains(own.root) ? mergers[own.root] : own; };
    Mail<PieceLink> turned, moved;
    for (const auto& [own, other] : links) turned[other.rank].push_back({other, merged(own)});
    for (const auto& [own, other] : deliver(communicator, std::move(turned)))
      if (merged(own) != other) moved[merged(own).rank].push_back({merged(own), other});
    links = distinct_links(deliver(communicator, std::move(moved)));
  }
  return rounds;
}

}  // namespace

Parts connected_parts(const Mesh& mesh, Joining joining) {
  const Communicator& communicator = mesh.communicator;
  Space space = make_space(mesh, joining_degree(mesh, joining));
  if (joining == Joining::faces) drop_edge_nodes(space);
  const std::vector<std::int32_t> roots = local_roots(space);
  const std::vector<Mergers> rounds = merge_pieces(links_across_ranks(space, roots), communicator);

  // Each piece that joined no other gets a part number. The numbers then pass back through the rounds of mergers.
  std::vector<std::int32_t> leaders;
  for (std::int32_t node = 0; node < space.count; ++node)
    if (roots[node] == node &&
        std::none_of(rounds.begin(), rounds.end(), [&](const Mergers& m) { return m.contains(node); }))
      leaders.push_back(node);
  std::vector<int> labels(space.count);
  auto next = static_cast<int>(communicator.offset(std::ssize(leaders)));
  for (const std::int32_t leader : leaders) labels[leader] = next++;
  for (auto round = rounds.rbegin(); round != rounds.rend(); ++round) {
    std::vector<RankPiece> joined;
    for (const auto& merger : *round) joined.push_back(merger.second);
    const std::vector<int> numbers = ask_ranks(
        communicator, joined, [](const RankPiece& piece) { return piece.rank; },
        [&](const RankPiece& piece) { return labels[piece.root]; });
    auto number = numbers.begin();
    for (const auto& merger : *round) labels[merger.first] = *number++;
  }

  Parts parts{communicator.sum(static_cast<int>(leaders.size())), {}};
  for (std::size_t block = 0; block < mesh.blocks.size(); ++block) {
    const std::size_t corners = nodes_per_cell(space, block);
    std::vector<int>& list = parts.part.emplace_back(mesh.blocks[block].count);
    for (std::size_t cell = 0; cell < list.size(); ++cell)
      list[cell] = labels[roots[space.cell_nodes[block][cell * corners]]];
  }
  return parts;
}

}  // namespace lobatto
