#include "mesh/check/touch/join.h"

#include <algorithm>
#include <limits>
#include <tuple>

#include "mesh/check/touch/box_search.h"
#include "mesh/check/touch/cell_gauge.h"
#include "mesh/check/touch/curved_joints.h"
#include "mesh/check/touch/tolerances.h"

namespace lobatto::touch {
namespace {

/// A vertex moves by less than half of its cells' width, so that two vertices of one cell are never merged.
constexpr double furthest_merger = 0.45;

/// For either list of the FacesApart, a bit for each pair that has a vertex there. Pairs share bits if there are many.
using SideBits = std::array<std::uint64_t, 2>;

/// [local vertex]
std::vector<SideBits> sides_of_vertices(const Surface& surface, std::span<const FacesApart> apart) {
  struct Mark {
    std::int64_t vertex;
    std::size_t pair, side;
  };
  std::vector<Mark> marks;
  for (std::size_t pair = 0; pair < apart.size(); ++pair)
    for (const std::size_t side : {0, 1})
      for (const std::int64_t vertex : surface.vertices_of(apart[pair][side])) marks.push_back({vertex, pair, side});
  std::vector<SideBits> bits(surface.mesh().global_vertices.size());
  for (const Mark& mark : surface.topology().directory().send_to_ranks_with(marks, std::mem_fn(&Mark::vertex)))
    bits[surface.topology().local_vertex(mark.vertex)][mark.side] |= std::uint64_t{1} << mark.pair % 64;
  return bits;
}

struct VertexProbe {
  SurfaceVertex vertex;
  int rank = 0;
  int index = 0;
  SideBits sides{};

  bool is_apart_from(const VertexProbe& other) const {
    return ((sides[0] & other.sides[1]) | (sides[1] & other.sides[0])) != 0;
  }
  BoundingBox box() const { return widened({vertex.at, vertex.at}, furthest_merger * vertex.width); }
};

/// One of this rank's vertices of the surface and one near it, by their indices. The other's rank has the reverse.
struct NearPair {
  int own = 0;
  int other_rank = 0;
  int other = 0;
  double distance = 0;
  double width = 0;
};

std::vector<NearPair> near_pairs(const Surface& surface, std::span<const FacesApart> apart) {
  const std::vector<SideBits> sides = sides_of_vertices(surface, apart);
  const Communicator& communicator = surface.mesh().communicator;
  std::vector<VertexProbe> probes;
  std::vector<BoundingBox> boxes;
  for (const SurfaceVertex& vertex : surface.vertices()) {
    probes.push_back({vertex, communicator.rank(), static_cast<int>(probes.size()), sides[vertex.local]});
    boxes.push_back({vertex.at, vertex.at});
  }
  const auto pair_up = [&](int index, std::span<const VertexProbe* const> near, Mail<NearPair>& pairs) {
    const SurfaceVertex& own = surface.vertices()[index];
    for (const VertexProbe* other : near) {
      const double distance = length_of(difference(own.at, other->vertex.at));
      const double width = std::min(own.width, other->vertex.width);
      if (other->vertex.number != own.number && distance <= furthest_merger * width &&
          !other->is_apart_from(probes[index]))
        pairs[communicator.rank()].push_back({index, other->rank, other->index, distance, width});
    }
  };
  return BoxSearch(communicator, boxes).find<NearPair, VertexProbe>(probes, pair_up);
}

/// The largest distance from a touching vertex to its nearest partner, ignoring those much wider than a hairline.
double widest_hairline(const Surface& surface, const Touches& touches, std::span<const NearPair> pairs,
                       const Tolerances& tolerances) {
  const std::vector<bool> is_at_touch = surface.marked(touches.vertices);
  constexpr double none = std::numeric_limits<double>::infinity();
  std::vector<double> nearest(surface.vertices().size(), none);
  for (const NearPair& pair : pairs)
    if (is_at_touch[surface.vertices()[pair.own].local] && pair.distance <= 2 * tolerances.hairline(pair.width))
      nearest[pair.own] = std::min(nearest[pair.own], pair.distance);
  double widest = 0;
  for (const double distance : nearest)
    if (distance != none) widest = std::max(widest, distance);
  return surface.mesh().communicator.max(widest);
}

/// [vertex of the surface]: the lowest-numbered vertex that it is connected to through pairs.
std::vector<SurfaceVertex> survivors_of(const Surface& surface, std::span<const NearPair> pairs) {
  const Communicator& communicator = surface.mesh().communicator;
  std::vector<SurfaceVertex> survivors(surface.vertices().begin(), surface.vertices().end());
  struct Offer {
    int to;
    SurfaceVertex survivor;
  };
  for (bool has_changed = true; communicator.any(std::exchange(has_changed, false));) {
    Mail<Offer> offers;
    for (const NearPair& pair : pairs) offers[pair.other_rank].push_back({pair.other, survivors[pair.own]});
    for (const Offer& offer : deliver(communicator, std::move(offers))) {
      if (offer.survivor.number >= survivors[offer.to].number) continue;
      survivors[offer.to] = offer.survivor;
      has_changed = true;
    }
  }
  return survivors;
}

/// Moves a vertex of a cell, and the other nodes by the share that they would have in a straight cell.
void move_vertex(const CellGauge& gauge, std::span<Point> nodes, int vertex, const Point& to) {
  const Point shift = difference(to, nodes[gauge.node_of(vertex)]);
  for (int node = 0; node < std::ssize(nodes); ++node)
    if (const double weight = gauge.weights_of(node)[vertex]; weight > least_weight)
      nodes[node] = plus_scaled(nodes[node], weight, shift);
  nodes[gauge.node_of(vertex)] = to;
}

}  // namespace

VertexMerger::VertexMerger(const Surface& surface, const Touches& touches, std::span<const FacesApart> apart)
    : communicator_(surface.mesh().communicator) {
  const Tolerances tolerances(bounding_box(surface.mesh()));
  std::vector<NearPair> pairs = near_pairs(surface, apart);
  gap_ = widest_hairline(surface, touches, pairs, tolerances);
  std::erase_if(
      pairs, [&](const NearPair& pair) { return pair.distance > std::max(2 * gap_, tolerances.contact(pair.width)); });
  const std::vector<SurfaceVertex> survivors = survivors_of(surface, pairs);
  Mail<Merger> mail;
  for (const NearPair& pair : pairs) {
    const std::int64_t vertex = surface.vertices()[pair.own].number;
    mail[home_rank(vertex, communicator_)].push_back({vertex, survivors[pair.own].number, survivors[pair.own].at});
  }
  for (const Merger& merger : deliver(communicator_, std::move(mail))) {
    if (index_.add(merger.vertex) < std::ssize(mergers_)) continue;
    mergers_.push_back(merger);
    count_ += merger.survivor != merger.vertex ? 1 : 0;
  }
  count_ = communicator_.sum(count_);
}

auto VertexMerger::mergers_of(const std::vector<std::int64_t>& numbers) const -> std::vector<Merger> {
  return ask_ranks(
      communicator_, numbers, [&](std::int64_t number) { return home_rank(number, communicator_); },
      [&](std::int64_t number) {
        const std::int32_t index = index_.find(number);
        return index < 0 ? Merger{number, -1} : mergers_[index];
      });
}

void VertexMerger::renumber(std::span<std::int64_t* const> numbers) const {
  std::vector<std::int64_t*> used;
  std::vector<std::int64_t> asked;
  for (std::int64_t* number : numbers) {
    if (*number < 0) continue;
    used.push_back(number);
    asked.push_back(*number);
  }
  const std::vector<Merger> mergers = mergers_of(asked);
  for (std::size_t i = 0; i < used.size(); ++i)
    if (mergers[i].survivor >= 0) *used[i] = mergers[i].survivor;
}

std::vector<Point> VertexMerger::apply(Mesh& mesh) const {
  const std::vector<Merger> mergers = mergers_of(mesh.global_vertices);
  NumberIndex kept;
  std::vector<bool> is_merged(mergers.size());
  for (CellBlock& block : mesh.blocks) {
    const CellGauge gauge(block);
    const std::size_t corners = reference_cell(block.shape).vertices.size();
    const std::size_t nodes = lagrange_element(block.shape, block.order).size();
    for (std::size_t entry = 0; entry < block.vertices.size(); ++entry) {
      const Merger& merger = mergers[block.vertices[entry]];
      block.vertices[entry] = kept.add(merger.survivor < 0 ? merger.vertex : merger.survivor);
      if (merger.survivor < 0) continue;
      is_merged[block.vertices[entry]] = true;
      move_vertex(gauge, std::span(block.coordinates).subspan(entry / corners * nodes, nodes),
                  static_cast<int>(entry % corners), merger.at);
    }
  }
  mesh.global_vertices = kept.numbers();
  return close_curved_joints(mesh, is_merged);
}

}  // namespace lobatto::touch
