#include "operators/restriction.h"

#include <algorithm>
#include <limits>

#include "base/buckets.h"
#include "base/error.h"
#include "basis/element.h"

namespace lobatto {
namespace {

void require_small(Index entries) {
  if (entries > std::numeric_limits<int>::max())
    throw resource_error("a rank's cells have more than 2^31 nodes between them", "Use more ranks.");
}

/// One more than the table's greatest node.
int node_end(std::span<const int> table, bool is_oriented) {
  constexpr Index grain = 1 << 16;
  std::vector<int> ends(1 + range_count(std::ssize(table), grain));
  for_each_range(std::ssize(table), grain, [&](Index begin, Index end) {
    int most = -1;
    for (const int entry : table.subspan(begin, end - begin))
      for_each_node(entry, is_oriented, [&](int node, int /*sign*/) { most = std::max(most, node); });
    ends[begin / grain] = most + 1;
  });
  return std::ranges::max(ends);
}

Buckets places_by_node(std::span<const int> table, bool is_oriented, int nodes) {
  return sort_into_buckets(nodes, static_cast<int>(table.size()), [&](int place, const auto& put) {
    for_each_node(table[place], is_oriented, [&](int node, int /*sign*/) { put(node); });
  });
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
  const auto nodes = tabulated<int>(Index{cells} * cell_nodes, 1 << 16, [](Index i) { return static_cast<int>(i); });
  return std::make_shared<const Restriction>(Restriction{Array<int>(device, nodes), cell_nodes});
}

Incidence incidence_of(std::span<const int> table, bool is_oriented) {
  require_small(std::ssize(table));
  Buckets places = places_by_node(table, is_oriented, node_end(table, is_oriented));
  Incidence incidence;
  incidence.nodes =
      indices_where(static_cast<int>(places.offsets.size() - 1), [&](int node) { return !places[node].empty(); });
  const auto count = std::ssize(incidence.nodes);
  incidence.offsets = tabulated<int>(count + 1, 1 << 16, [&](Index i) {
    return i < count ? places.offsets[incidence.nodes[i]] : places.offsets.back();
  });
  incidence.indices = std::move(places.indices);
  if (!is_oriented) return incidence;
  incidence.signs.resize(incidence.indices.size());
  for_each_index(count, 1 << 13, [&](Index i) {
    for (int k = incidence.offsets[i]; k < incidence.offsets[i + 1]; ++k)
      for_each_node(table[incidence.indices[k]], is_oriented, [&](int node, int sign) {
        if (node == incidence.nodes[i]) incidence.signs[k] = static_cast<signed char>(sign);
      });
  });
  return incidence;
}

Incidence incidence_of(const Restriction& restriction) {
  return incidence_of(restriction.nodes.download(), restriction.is_oriented);
}

}  // namespace lobatto
