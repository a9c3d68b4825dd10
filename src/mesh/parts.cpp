#include "mesh/parts.h"

#include <algorithm>
#include <limits>
#include <numeric>

#include "mesh/space.h"

namespace lobatto {
namespace {

/// For each node of a space of degree 1, the lowest node that this rank's cells join it to.
std::vector<std::int32_t> local_roots(const Space& space) {
  std::vector<std::int32_t> parent(space.count);
  std::iota(parent.begin(), parent.end(), 0);
  const auto root_of = [&](std::int32_t node) {
    while (parent[node] != node) node = parent[node] = parent[parent[node]];
    return node;
  };
  for (std::size_t block = 0; block < space.cell_nodes.size(); ++block) {
    const std::vector<std::int32_t>& nodes = space.cell_nodes[block];
    const std::size_t corners = reference_cell(space.mesh->blocks[block].shape).vertices.size();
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
  return parent;
}

/// Lowers each root's label to the least in its whole part. Each round crosses one more rank.
void spread_least(const Space& space, const std::vector<std::int32_t>& roots, std::vector<std::int64_t>& labels) {
  for (bool changed = true; space.mesh->communicator.any(changed);) {
    for (const std::int32_t node : space.halo.nodes) labels[node] = labels[roots[node]];
    std::vector<std::int64_t> seen = labels;
    combine_shared(space, std::span(seen), Combine::min);
    changed = false;
    for (const std::int32_t node : space.halo.nodes) {
      changed = changed || seen[node] < labels[roots[node]];
      labels[roots[node]] = std::min(labels[roots[node]], seen[node]);
    }
  }
}

}  // namespace

Parts connected_parts(const Mesh& mesh) {
  const Space space = make_space(mesh, 1);
  const std::vector<std::int32_t> roots = local_roots(space);

  // Each rank's pieces get numbers of their own. The piece with a part's least number then numbers the part.
  std::vector<std::int32_t> pieces;
  for (std::int32_t node = 0; node < space.count; ++node)
    if (roots[node] == node) pieces.push_back(node);
  const std::int64_t first_piece = mesh.communicator.offset(std::ssize(pieces));
  std::vector<std::int64_t> labels(space.count);
  for (std::int64_t piece = 0; piece < std::ssize(pieces); ++piece) labels[pieces[piece]] = first_piece + piece;
  spread_least(space, roots, labels);

  std::vector<std::int32_t> leaders;
  for (std::int64_t piece = 0; piece < std::ssize(pieces); ++piece)
    if (labels[pieces[piece]] == first_piece + piece) leaders.push_back(pieces[piece]);
  std::fill(labels.begin(), labels.end(), std::numeric_limits<std::int64_t>::max());
  std::int64_t next = mesh.communicator.offset(std::ssize(leaders));
  for (const std::int32_t leader : leaders) labels[leader] = next++;
  spread_least(space, roots, labels);

  Parts parts{mesh.communicator.sum(static_cast<int>(leaders.size())), {}};
  for (std::size_t block = 0; block < mesh.blocks.size(); ++block) {
    const std::size_t corners = reference_cell(mesh.blocks[block].shape).vertices.size();
    std::vector<int>& list = parts.part.emplace_back(mesh.blocks[block].count);
    for (std::size_t cell = 0; cell < list.size(); ++cell)
      list[cell] = static_cast<int>(labels[roots[space.cell_nodes[block][cell * corners]]]);
  }
  return parts;
}

}  // namespace lobatto
