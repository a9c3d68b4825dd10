#include "mesh/refine/fine_vertices.h"

#include <algorithm>

#include "base/exchange.h"
#include "basis/element.h"
#include "mesh/topology/distributed_topology.h"
#include "mesh/topology/entity_table.h"

namespace lobatto {
namespace {

/// A vertex, edge, quadrilateral face or cell, by its dimension and its index in the reference cell.
struct NodeSite {
  int dimension = -1;
  int index = 0;
};

/// [node of degree 2]: what it lies in the middle of.
std::vector<NodeSite> node_sites(Shape shape) {
  const Element& element = lagrange_element(shape, 2);
  std::vector<NodeSite> sites(element.size());
  for (int dimension = dimension_of(shape); dimension >= 0; --dimension)
    for (int index = 0; index < std::ssize(reference_cell(shape).entities[dimension]); ++index)
      for (const int node : element.closure(dimension, index)) sites[node] = {dimension, index};
  return sites;
}

/// Numbers the middles of one rank's vertices, edges and faces as they are first met.
class MiddleNumbers {
 public:
  MiddleNumbers(std::size_t vertices, std::int32_t first) : next_(first), at_vertices_(vertices) {
    on_edges_.prepare(vertices, 3 * vertices);
    on_faces_.prepare(vertices, 0);
  }

  std::int32_t of(std::span<const std::int32_t> vertices_of_cell, const SubEntity& entity) {
    std::int32_t& number = slot_of(vertices_of_cell, entity.vertices).number;
    if (number < 0) number = next_++;
    return number;
  }

  std::int32_t end() const { return next_; }

 private:
  struct Slot {
    std::int32_t number = -1;
  };

  Slot& slot_of(std::span<const std::int32_t> vertices, const std::vector<int>& corners) {
    const std::int32_t a = vertices[corners[0]];
    if (corners.size() == 1) return at_vertices_[a];
    const std::int32_t b = vertices[corners[1]];
    if (corners.size() == 2) return on_edges_[{std::min(a, b), std::max(a, b)}];
    return on_faces_[sorted({a, b, vertices[corners[2]], vertices[corners[3]]})];
  }

  std::int32_t next_;
  std::vector<Slot> at_vertices_;
  EntityTable<2, Slot> on_edges_;
  EntityTable<4, Slot> on_faces_;
};

/// The vertices inside cells come first. The global numbers are left at 0.
FineVertices number_on_rank(const Mesh& mesh) {
  const auto is_inside = [&](const NodeSite& site) { return site.dimension == mesh.dimension; };
  std::int32_t inside = 0, next_inside = 0;
  for (const CellBlock& block : mesh.blocks)
    inside += block.count * static_cast<int>(std::ranges::count_if(node_sites(block.shape), is_inside));
  MiddleNumbers middles(mesh.global_vertices.size(), inside);
  FineVertices fine;
  for (const CellBlock& block : mesh.blocks) {
    const std::vector<NodeSite> sites = node_sites(block.shape);
    const auto& entities = reference_cell(block.shape).entities;
    std::vector<std::int32_t>& numbers = fine.of_cells.emplace_back();
    numbers.reserve(sites.size() * block.count);
    for (int cell = 0; cell < block.count; ++cell) {
      const std::span<const std::int32_t> vertices = block.vertices_of(cell);
      for (const NodeSite& site : sites)
        numbers.push_back(is_inside(site) ? next_inside++ : middles.of(vertices, entities[site.dimension][site.index]));
    }
  }
  fine.global_numbers.resize(middles.end());
  fine.is_shared.resize(middles.end());
  return fine;
}

/// The fine vertices that other ranks may have too, each named by the coarse vertices that it lies between.
struct Candidates {
  std::vector<std::int32_t> vertices;
  std::vector<GlobalName> names;
};

Candidates candidates_for_sharing(const Mesh& mesh, const FineVertices& fine) {
  Candidates candidates;
  std::vector<bool> is_listed(fine.global_numbers.size());
  for (int block = 0; block < std::ssize(mesh.blocks); ++block) {
    const std::vector<NodeSite> sites = node_sites(mesh.blocks[block].shape);
    for (std::size_t entry = 0; entry < sites.size() * mesh.blocks[block].partition_boundary_count; ++entry) {
      const NodeSite& site = sites[entry % sites.size()];
      const std::int32_t vertex = fine.of_cells[block][entry];
      if (site.dimension == mesh.dimension || is_listed[vertex]) continue;
      is_listed[vertex] = true;
      const Entity entity{block, static_cast<int>(entry / sites.size()), site.index};
      candidates.vertices.push_back(vertex);
      candidates.names.push_back(sorted_name(global_corners(mesh, site.dimension, entity)));
    }
  }
  return candidates;
}

}  // namespace

FineVertices number_fine_vertices(const Mesh& coarse) {
  const Communicator& communicator = coarse.communicator;
  FineVertices fine;
  communicator.together([&] { fine = number_on_rank(coarse); });
  const Candidates candidates = communicator.size() > 1 ? candidates_for_sharing(coarse, fine) : Candidates();
  const std::vector<Match> matches = match_names(communicator, candidates.names);

  // The lowest rank that has a vertex owns it, and tells the others its number.
  constexpr std::int64_t ghost = -1;
  std::vector<std::int64_t>& numbers = fine.global_numbers;
  for (const Match& match : matches) {
    fine.is_shared[candidates.vertices[match.mine]] = true;
    if (match.rank < communicator.rank()) numbers[candidates.vertices[match.mine]] = ghost;
  }
  std::int64_t next = communicator.offset(std::ssize(numbers) - std::ranges::count(numbers, ghost));
  for (std::int64_t& number : numbers)
    if (number != ghost) number = next++;
  struct GhostNumber {
    std::int64_t candidate, number;
  };
  Mail<GhostNumber> mail;
  for (const Match& match : matches)
    if (const std::int64_t number = numbers[candidates.vertices[match.mine]]; number != ghost)
      mail[match.rank].push_back({match.theirs, number});
  for (const auto& [candidate, number] : deliver(communicator, std::move(mail)))
    numbers[candidates.vertices[candidate]] = number;
  return fine;
}

}  // namespace lobatto
