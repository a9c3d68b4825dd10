#include "mesh/refine/fine_vertices.h"

#include <algorithm>
#include <utility>

#include "base/exchange.h"
#include "basis/element.h"
#include "mesh/topology/distributed_topology.h"
#include "mesh/topology/node_numbers.h"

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

NodeNumbers number_on_rank(const Mesh& mesh) {
  std::vector<NodeLayout> layouts;
  for (const CellBlock& block : mesh.blocks) layouts.push_back(node_layout(block.shape, 2));
  return number_nodes(mesh, layouts, 2);
}

/// Each is named by the coarse vertices that it lies between.
SharingCandidates candidates_for_sharing(const Mesh& mesh, const NodeNumbers& fine) {
  SharingCandidates candidates;
  std::vector<bool> is_listed(fine.count);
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
  NodeNumbers nodes;
  communicator.together([&] { nodes = number_on_rank(coarse); });
  FineVertices fine =
      number_new_vertices(communicator, 0, nodes.count,
                          communicator.size() > 1 ? candidates_for_sharing(coarse, nodes) : SharingCandidates());
  fine.of_cells = std::move(nodes.of_cells);
  return fine;
}

FineVertices number_new_vertices(const Communicator& communicator, std::int64_t first, std::size_t count,
                                 const SharingCandidates& candidates) {
  FineVertices fine{{}, std::vector<std::int64_t>(count), std::vector<bool>(count)};
  const std::vector<Match> matches = match_names(communicator, candidates.names);

  // The lowest rank that has a vertex owns it, and tells the others its number.
  constexpr std::int64_t ghost = -1;
  std::vector<std::int64_t>& numbers = fine.global_numbers;
  for (const Match& match : matches) {
    fine.is_shared[candidates.vertices[match.mine]] = true;
    if (match.rank < communicator.rank()) numbers[candidates.vertices[match.mine]] = ghost;
  }
  std::int64_t next = first + communicator.offset(std::ssize(numbers) - std::ranges::count(numbers, ghost));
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
