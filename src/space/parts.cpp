#include "space/parts.h"

#include <algorithm>
#include <atomic>
#include <map>
#include <numeric>
#include <set>
#include <utility>

#include "base/exchange.h"
#include "base/large_vector.h"
#include "basis/symmetry.h"
#include "mesh/hanging.h"
#include "space/merged_parts.h"
#include "space/numbering.h"
#include "space/numbering_halo.h"
#include "space/set_up_cache.h"
#include "space/space.h"

namespace lobatto {
namespace {

/// One node on each face, and no others.
NodeLayout face_layout(Shape shape) {
  const ReferenceCell& cell = reference_cell(shape);
  const int dimension = dimension_of(shape) - 1;
  const std::vector<SubEntity>& faces = cell.entities[dimension];
  NodeLayout layout{static_cast<int>(cell.vertices.size()), static_cast<int>(faces.size()), {}, {}};
  for (int face = 0; face < layout.node_count; ++face) {
    const std::size_t views =
        with_vertex_count(faces[face].vertices.size(), []<std::size_t N>() { return symmetries<N>.size(); });
    layout.entities.push_back({dimension, face, faces[face].vertices, 1, std::vector(views, face)});
  }
  return layout;
}

std::size_t nodes_per_cell(const Space& space, std::size_t block) {
  return space.cell_nodes[block].size() / std::max(1, space.mesh->blocks[block].count);
}

/// Disjoint sets of nodes, which any threads may join at once. A set's root is its lowest node.
class NodeSets {
 public:
  explicit NodeSets(std::int32_t count) : parents_(count) { std::iota(parents_.begin(), parents_.end(), 0); }

  /// Returns the root that they have now.
  std::int32_t join(std::int32_t a, std::int32_t b) {
    while (true) {
      a = root_of(a);
      b = root_of(b);
      if (a > b) std::swap(a, b);
      if (a == b || std::atomic_ref(parents_[b]).compare_exchange_weak(b, a, std::memory_order_relaxed)) return a;
    }
  }

  std::vector<std::int32_t> roots() && {
    for (std::int32_t& node : parents_) node = parents_[node];  // a parent comes before its child
    return std::move(parents_);
  }

 private:
  std::int32_t parent_of(std::int32_t node) { return std::atomic_ref(parents_[node]).load(std::memory_order_relaxed); }

  std::int32_t root_of(std::int32_t node) {
    while (true) {
      const std::int32_t parent = parent_of(node), grandparent = parent_of(parent);
      if (parent == grandparent) return parent;
      std::atomic_ref(parents_[node]).store(grandparent, std::memory_order_relaxed);
      node = grandparent;
    }
  }

  std::vector<std::int32_t> parents_;
};

/// For each node, the lowest node that this rank's cells join it to.
std::vector<std::int32_t> local_roots(const Space& space) {
  NodeSets sets(space.count);
  for (std::size_t block = 0; block < space.cell_nodes.size(); ++block) {
    const std::size_t corners = nodes_per_cell(space, block);
    for_each_index(space.mesh->blocks[block].count, 8192, [&](std::int64_t cell) {
      const std::int32_t* nodes = &space.cell_nodes[block][cell * corners];
      std::int32_t root = nodes[0];
      for (std::size_t corner = 1; corner < corners; ++corner) root = sets.join(root, nodes[corner]);
    });
  }
  return std::move(sets).roots();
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
      links.push_back({{{communicator.rank(), own[entry]}, {halo.ranks[i], theirs[entry]}}});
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

/// Collective.
Parts joined_by_faces(const Mesh& mesh) {
  Parts parts = connected_parts(make_space(mesh, 1, face_layout));
  if (!mesh.hanging) return parts;
  const auto part_of = [&](const Entity& face) { return parts.part[face.block][face.cell]; };
  const std::vector<HangingFace>& faces = mesh.hanging->faces;
  const std::vector<int> of_masters = ask_ranks(
      mesh.communicator, faces, [](const HangingFace& face) { return face.rank; },
      [&](const HangingFace& face) { return part_of(face.master); });
  std::set<std::int64_t> pairs;
  for (std::size_t i = 0; i < faces.size(); ++i)
    pairs.insert(std::int64_t{part_of(faces[i].face)} * parts.count + of_masters[i]);
  return merged_parts(std::move(parts), distinct_numbers(mesh.communicator, {pairs.begin(), pairs.end()}));
}

}  // namespace

Parts merged_parts(Parts parts, std::span<const std::int64_t> pairs) {
  std::vector<int> lower(parts.count);  // a part of the same set, or else its own number
  std::iota(lower.begin(), lower.end(), 0);
  const auto lowest = [&](std::int64_t part) {
    while (lower[part] != part) part = lower[part] = lower[lower[part]];
    return static_cast<int>(part);
  };
  for (const std::int64_t pair : pairs) {
    const int first = lowest(pair / parts.count), second = lowest(pair % parts.count);
    lower[std::max(first, second)] = std::min(first, second);
  }
  std::vector<int> numbers(std::exchange(parts.count, 0));
  for (int part = 0; part < std::ssize(numbers); ++part)
    numbers[part] = lower[part] == part ? parts.count++ : numbers[lower[part]];
  for (std::vector<int>& block : parts.part)
    for (int& part : block) part = numbers[part];
  return parts;
}

Parts connected_parts(const Space& space) {
  const Mesh& mesh = *space.mesh;
  const Communicator& communicator = mesh.communicator;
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
    parts.part.push_back(tabulated<int>(mesh.blocks[block].count, 1 << 14, [&](std::int64_t cell) {
      return labels[roots[space.cell_nodes[block][cell * corners]]];
    }));
  }
  return parts;
}

Parts connected_parts(const Mesh& mesh, Joining joining) {
  const auto find = [&] {
    return joining == Joining::faces ? joined_by_faces(mesh) : connected_parts(make_space(mesh, 1));
  };
  if (SetUpCache::of(mesh) == nullptr) return find();
  return *cached(mesh, CacheKey("parts", joining), SetUpCache::Making::together, find);
}

}  // namespace lobatto
