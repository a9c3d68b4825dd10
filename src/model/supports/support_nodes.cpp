#include "model/supports/support_nodes.h"

#include <algorithm>
#include <limits>
#include <map>
#include <memory>
#include <numeric>
#include <tuple>

#include "model/sampling/mapped_points.h"
#include "model/sampling/periodic_nodes.h"

namespace lobatto {
namespace {

std::vector<SupportEntity> list_supports(const EntityIndex& constrained, const EntityIndex& reported) {
  std::vector<SupportEntity> supports;
  for (auto rest = constrained.entries(); !rest.empty(); rest = rest.subspan(supports.back().constraints.size())) {
    const auto& [dimension, entity, constraint] = rest.front();
    supports.push_back({dimension, entity, constrained.find(dimension, entity), reported.find(dimension, entity)});
  }
  return supports;
}

/// Calls visit(kind, range, indices) for each kind of entity, with the indices of the supports of that kind and the
/// range of the entity's nodes that are constrained.
template <class Visit>
void for_each_kind(const Space& space, std::span<const SupportEntity> supports, const Visit& visit) {
  std::map<std::array<int, 3>, std::vector<int>> kinds;
  for (int index = 0; index < std::ssize(supports); ++index)
    kinds[{supports[index].entity.block, supports[index].dimension, supports[index].entity.index}].push_back(index);
  for (const auto& [key, indices] : kinds) {
    const int middle_of = key[2] / EntityIndex::middle_stride;
    const EntityKind kind{std::to_address(space.mesh), key[0], key[1] + middle_of, key[2] % EntityIndex::middle_stride};
    visit(kind, ClosureNodes(kind, space).range(middle_of > 0), indices);
  }
}

/// A hash, by which ranks compare sets of reports without sending them. It is positive, or 0 for the empty set.
std::int64_t fingerprint_of(std::span<const EntityIndex::Entry> reports) {
  std::uint64_t hash = 0;
  for (const EntityIndex::Entry& report : reports) {
    hash = (hash + report.list + 1) * 0x9e3779b97f4a7c15;
    hash ^= hash >> 29;
  }
  return static_cast<std::int64_t>(hash >> 1);
}

/// A space with only the marked nodes. Ranks must agree on the marks. `numbers` receives each node's new number, or -1.
Space marked_part(const Space& space, const std::vector<bool>& marked, std::vector<std::int32_t>& numbers) {
  Space part;
  part.mesh = space.mesh;
  numbers.resize(marked.size());
  for (std::size_t node = 0; node < marked.size(); ++node) numbers[node] = marked[node] ? part.count++ : -1;
  for (std::size_t neighbour = 0; neighbour < space.halo.ranks.size(); ++neighbour) {
    for (int entry = space.halo.offsets[neighbour]; entry < space.halo.offsets[neighbour + 1]; ++entry)
      if (marked[space.halo.nodes[entry]]) part.halo.nodes.push_back(numbers[space.halo.nodes[entry]]);
    if (std::ssize(part.halo.nodes) == part.halo.offsets.back()) continue;
    part.halo.ranks.push_back(space.halo.ranks[neighbour]);
    part.halo.offsets.push_back(static_cast<int>(part.halo.nodes.size()));
  }
  return part;
}

/// For each constrained node, compares its supports over all ranks: their reports, lowest dimension and lowest rank.
class SupportSummary {
 public:
  /// Collective.
  SupportSummary(const Space& space, std::span<const SupportEntity> supports)
      : is_periodic_(mark_periodic_nodes(space)) {
    const auto for_each_node = [&](const auto& visit) {
      for_each_kind(space, supports,
                    [&](const EntityKind& kind, std::pair<int, int> range, std::span<const int> indices) {
                      const ClosureNodes nodes(kind, space);
                      for (const int index : indices)
                        for (int node = range.first; node < range.second; ++node)
                          visit(supports[index], nodes(supports[index].entity.cell, node));
                    });
    };
    numbers_.resize(space.count);
    for_each_node([&](const SupportEntity&, std::int32_t node) { numbers_[node] = 1; });
    combine_shared(space, std::span(numbers_), Combine::max);
    const Space constrained = marked_part(space, std::vector<bool>(numbers_.begin(), numbers_.end()), numbers_);

    least_.assign(constrained.count * std::size_t{columns}, std::numeric_limits<std::int64_t>::max());
    for_each_node([&](const SupportEntity& support, std::int32_t node) {
      const std::int64_t reports = fingerprint_of(support.reports);
      const std::array<std::int64_t, columns> row{reports, -reports, support.dimension,
                                                  space.mesh->communicator.rank()};
      std::int64_t* least = &least_[numbers_[node] * std::size_t{columns}];
      for (int column = 0; column < columns; ++column) least[column] = std::min(least[column], row[column]);
    });
    combine_shared(constrained, std::span(least_), Combine::min, columns);
  }

  bool is_constrained(std::int32_t node) const { return numbers_[node] >= 0; }
  bool is_contested(std::int32_t node) const {
    if (numbers_[node] < 0) return false;
    const std::int64_t highest = -least(node, minus_fingerprint);
    return least(node, fingerprint) != highest || (is_periodic_[node] != 0 && highest != 0);
  }
  std::int64_t lowest_dimension(std::int32_t node) const { return least(node, dimension); }
  std::int64_t lowest_rank(std::int32_t node) const { return least(node, rank); }

 private:
  enum Column { fingerprint, minus_fingerprint, dimension, rank, columns };

  std::int64_t least(std::int32_t node, Column column) const {
    return least_[numbers_[node] * std::size_t{columns} + column];
  }

  std::vector<std::int32_t> is_periodic_;
  std::vector<std::int32_t> numbers_;  ///< [node]: its number among the constrained nodes, or -1
  std::vector<std::int64_t> least_;    ///< [constrained node][column]
};

/// A support on the axis has no measure. With this tiny one, it still takes the force that no other support can.
double least_ring_measure(const Mesh& mesh, const SupportEntity& support) {
  const double in_plane = local_measure(mesh, support.dimension, {&support.entity, 1});
  return support.dimension == 2 ? 0 : 1e-9 * in_plane * in_plane;
}

/// [node]. Collective.
std::vector<bool> contested_nodes(const Space& space, const SupportSummary& summary,
                                  const std::optional<HangingNodes>& hanging) {
  std::vector<bool> contested(space.count);
  for (std::int32_t node = 0; node < space.count; ++node) contested[node] = summary.is_contested(node);
  if (!hanging) return contested;
  std::vector<double> marks(contested.begin(), contested.end());
  hanging->absolute().interpolate(marks);
  for (std::int32_t node = 0; node < space.count; ++node)
    contested[node] = marks[node] > 0 && summary.is_constrained(node);
  return contested;
}

/// Fills in `whole` and `shares`, except for Share::contested.
void list_support_nodes(const Space& space, const SupportSummary& summary, const std::vector<bool>& contested,
                        int quadrature, SupportNodes& found) {
  const Mesh& mesh = *space.mesh;
  std::vector<bool> taken = HangingNodes::flags(space);
  for_each_kind(
      space, found.supports, [&](const EntityKind& kind, std::pair<int, int> range, std::span<const int> indices) {
        const ClosureNodes nodes(kind, space);
        MappedPoints map(kind, nodes.element().nodes());
        MappedRule rule(kind, quadrature);
        for (const int index : indices) {
          const int cell = found.supports[index].entity.cell;
          const std::span<const Point> positions = map.positions(cell);
          double measure = 0;
          for (int i = range.first; i < range.second; ++i) {
            const SupportNode constrained{index, nodes(cell, i), positions[i]};
            if (contested[constrained.node]) {
              if (measure == 0) {
                const std::span<const double> weights = rule.weights(cell);
                measure = std::reduce(weights.begin(), weights.end());
                if (mesh.is_axisymmetric) measure = std::max(measure, least_ring_measure(mesh, found.supports[index]));
              }
              const bool meets_lower = summary.lowest_dimension(constrained.node) <
                                       std::min(found.supports[index].dimension, mesh.dimension - 1);
              found.shares.push_back({constrained, /*contested=*/0, measure, meets_lower, i});
            } else if (!taken[constrained.node] && summary.lowest_rank(constrained.node) == mesh.communicator.rank()) {
              taken[constrained.node] = true;
              if (!found.supports[index].reports.empty()) found.whole.push_back(constrained);
            }
          }
        }
      });
  std::stable_sort(found.shares.begin(), found.shares.end(),
                   [](const SupportNode& a, const SupportNode& b) { return a.support < b.support; });
}

int index_of_support(std::span<const SupportEntity> supports, int dimension, const Entity& entity) {
  const auto found = std::partition_point(supports.begin(), supports.end(), [&](const SupportEntity& support) {
    return std::tie(support.dimension, support.entity) < std::tie(dimension, entity);
  });
  const bool is_support = found != supports.end() && found->dimension == dimension && found->entity == entity;
  return is_support ? static_cast<int>(found - supports.begin()) : -1;
}

}  // namespace

SupportNodes find_support_nodes(const Space& space, const EntityIndex& constrained, const EntityIndex& reported,
                                int quadrature) {
  const Communicator& communicator = space.mesh->communicator;
  SupportNodes found;
  found.supports = list_supports(constrained, reported);
  const auto is_reported = [](const SupportEntity& support) { return !support.reports.empty(); };
  if (!communicator.any(std::any_of(found.supports.begin(), found.supports.end(), is_reported))) return found;

  if (space.mesh->hanging) found.hanging.emplace(space);
  std::vector<bool> contested;
  {
    const SupportSummary summary(space, found.supports);
    contested = contested_nodes(space, summary, found.hanging);
    list_support_nodes(space, summary, contested, quadrature, found);
  }
  for (std::int32_t node = 0; node < space.count; ++node)
    if (contested[node]) found.contested.push_back(node);
  found.any_contested = communicator.any(!found.contested.empty());
  if (!found.any_contested) return found;

  std::vector<std::int32_t> numbers;
  found.contested_space = marked_part(space, contested, numbers);
  for (SupportNodes::Share& share : found.shares) share.contested = numbers[share.node];
  found.any_meets_lower = communicator.any(
      std::any_of(found.shares.begin(), found.shares.end(), std::mem_fn(&SupportNodes::Share::meets_lower)));
  found.sides = support_sides(space, contested, [&](int dimension, const Entity& entity) {
    return index_of_support(found.supports, dimension, entity);
  });
  return found;
}

}  // namespace lobatto
