#include "operators/restriction.h"

#include <algorithm>
#include <limits>
#include <numeric>

#include "base/error.h"
#include "basis/element.h"

namespace lobatto {
namespace {

void require_small(Index entries) {
  if (entries > std::numeric_limits<int>::max())
    throw resource_error("a rank's cells have more than 2^31 nodes between them", "Use more ranks.");
}

}  // namespace

std::shared_ptr<const Restriction> make_restriction(Device& device, const CellSet& set, const Space& space) {
  const int cell_nodes = lagrange_element(set.shape, space.degree).size();
  auto nodes = set.is_whole_block() ? Array<int>(device, space.cell_nodes[set.block])
                                    : Array<int>(device, member_nodes(set, space));
  return std::make_shared<const Restriction>(
      Restriction{.nodes = std::move(nodes), .cell_nodes = cell_nodes, .reaches_inner_nodes = !set.is_faces()});
}

std::shared_ptr<const Restriction> discontinuous_restriction(Device& device, int cells, int cell_nodes) {
  require_small(Index{cells} * cell_nodes);
  std::vector<int> nodes(static_cast<std::size_t>(cells) * cell_nodes);
  std::iota(nodes.begin(), nodes.end(), 0);
  return std::make_shared<const Restriction>(Restriction{Array<int>(device, nodes), cell_nodes});
}

Incidence incidence_of(std::span<const int> table, bool is_oriented) {
  require_small(std::ssize(table));
  std::vector<int> next;
  for (const int entry : table)
    for_each_node(entry, is_oriented, [&](int node, int /*sign*/) {
      if (node >= std::ssize(next)) next.resize(node + std::size_t{1});
      ++next[node];
    });

  Incidence incidence;
  for (int node = 0; node < std::ssize(next); ++node) {
    if (next[node] == 0) continue;
    incidence.nodes.push_back(node);
    incidence.offsets.push_back(incidence.offsets.back() + std::exchange(next[node], incidence.offsets.back()));
  }
  incidence.indices.resize(incidence.offsets.back());
  if (is_oriented) incidence.signs.resize(incidence.indices.size());
  for (int place = 0; place < std::ssize(table); ++place)
    for_each_node(table[place], is_oriented, [&](int node, int sign) {
      if (is_oriented) incidence.signs[next[node]] = static_cast<signed char>(sign);
      incidence.indices[next[node]++] = place;
    });
  return incidence;
}

Incidence incidence_of(const Restriction& restriction) {
  return incidence_of(restriction.nodes.download(), restriction.is_oriented);
}

}  // namespace lobatto
