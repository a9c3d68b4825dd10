#include "model/supports/held_nodes.h"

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

std::vector<HeldEntity> list_holders(const EntityIndex& held, const EntityIndex& asked) {
  std::vector<HeldEntity> holders;
  for (auto rest = held.entries(); !rest.empty(); rest = rest.subspan(holders.back().holds.size())) {
    const auto& [dimension, entity, hold] = rest.front();
    holders.push_back({dimension, entity, held.find(dimension, entity), asked.find(dimension, entity)});
  }
  return holders;
}

/// Calls visit(kind, range, indices) with the holders of each kind, and the range of their own nodes that they hold.
template <class Visit>
void for_each_kind(const Space& space, std::span<const HeldEntity> holders, const Visit& visit) {
  std::map<std::array<int, 3>, std::vector<int>> kinds;
  for (int index = 0; index < std::ssize(holders); ++index)
    kinds[{holders[index].entity.block, holders[index].dimension, holders[index].entity.index}].push_back(index);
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

/// The space's marked nodes, which ranks agree on. `numbers` gets their new numbers, and -1 for the others.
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

/// What the holders of each node, on all ranks, have in common.
class NodeSurvey {
 public:
  /// Collective.
  NodeSurvey(const Space& space, std::span<const HeldEntity> holders) : is_periodic_(mark_periodic_nodes(space)) {
    const auto for_each_node = [&](const auto& visit) {
      for_each_kind(space, holders,
                    [&](const EntityKind& kind, std::pair<int, int> range, std::span<const int> indices) {
                      const ClosureNodes nodes(kind, space);
                      for (const int index : indices)
                        for (int node = range.first; node < range.second; ++node)
                          visit(holders[index], nodes(holders[index].entity.cell, node));
                    });
    };
    numbers_.resize(space.count);
    for_each_node([&](const HeldEntity&, std::int32_t node) { numbers_[node] = 1; });
    combine_shared(space, std::span(numbers_), Combine::max);
    const Space held = marked_part(space, std::vector<bool>(numbers_.begin(), numbers_.end()), numbers_);

    least_.assign(held.count * std::size_t{columns}, std::numeric_limits<std::int64_t>::max());
    for_each_node([&](const HeldEntity& holder, std::int32_t node) {
      const std::int64_t reports = fingerprint_of(holder.reports);
      const std::array<std::int64_t, columns> row{reports, -reports, holder.dimension, space.mesh->communicator.rank()};
      std::int64_t* least = &least_[numbers_[node] * std::size_t{columns}];
      for (int column = 0; column < columns; ++column) least[column] = std::min(least[column], row[column]);
    });
    combine_shared(held, std::span(least_), Combine::min, columns);
  }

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
  std::vector<std::int32_t> numbers_;  ///< [node]: among the held ones, or -1
  std::vector<std::int64_t> least_;    ///< [held node][column]
};

/// Fills in `whole` and `shares`, but for the shares' numbers among the contested nodes.
void list_held_nodes(const Space& space, const NodeSurvey& survey, int quadrature, HeldNodes& found) {
  const Mesh& mesh = *space.mesh;
  std::vector<bool> taken(space.count);
  for_each_kind(
      space, found.holders, [&](const EntityKind& kind, std::pair<int, int> range, std::span<const int> indices) {
        const ClosureNodes nodes(kind, space);
        MappedPoints map(kind, nodes.element().nodes());
        MappedRule rule(kind, quadrature);
        for (const int index : indices) {
          const int cell = found.holders[index].entity.cell;
          const std::span<const Point> positions = map.positions(cell);
          double measure = 0;
          for (int i = range.first; i < range.second; ++i) {
            const HeldNode held{index, nodes(cell, i), positions[i]};
            if (survey.is_contested(held.node)) {
              if (measure == 0) {
                const std::span<const double> weights = rule.weights(cell);
                measure = std::reduce(weights.begin(), weights.end());
              }
              const bool meets_lower =
                  survey.lowest_dimension(held.node) < std::min(found.holders[index].dimension, mesh.dimension - 1);
              found.shares.push_back({held, 0, measure, meets_lower});
            } else if (!taken[held.node] && survey.lowest_rank(held.node) == mesh.communicator.rank()) {
              taken[held.node] = true;
              if (!found.holders[index].reports.empty()) found.whole.push_back(held);
            }
          }
        }
      });
  std::stable_sort(found.shares.begin(), found.shares.end(),
                   [](const HeldNode& a, const HeldNode& b) { return a.holder < b.holder; });
}

int index_of_holder(std::span<const HeldEntity> holders, int dimension, const Entity& entity) {
  const auto found = std::partition_point(holders.begin(), holders.end(), [&](const HeldEntity& holder) {
    return std::tie(holder.dimension, holder.entity) < std::tie(dimension, entity);
  });
  const bool is_held = found != holders.end() && found->dimension == dimension && found->entity == entity;
  return is_held ? static_cast<int>(found - holders.begin()) : -1;
}

}  // namespace

HeldNodes find_held_nodes(const Space& space, const EntityIndex& held, const EntityIndex& asked, int quadrature) {
  const Communicator& communicator = space.mesh->communicator;
  HeldNodes found;
  found.holders = list_holders(held, asked);
  const auto is_asked = [](const HeldEntity& holder) { return !holder.reports.empty(); };
  if (!communicator.any(std::any_of(found.holders.begin(), found.holders.end(), is_asked))) return found;

  std::vector<bool> contested(space.count);
  {
    const NodeSurvey survey(space, found.holders);
    list_held_nodes(space, survey, quadrature, found);
    for (std::int32_t node = 0; node < space.count; ++node) {
      contested[node] = survey.is_contested(node);
      if (contested[node]) found.contested.push_back(node);
    }
  }
  found.any_contested = communicator.any(!found.contested.empty());
  if (!found.any_contested) return found;

  std::vector<std::int32_t> numbers;
  found.contested_space = marked_part(space, contested, numbers);
  for (HeldNodes::Share& share : found.shares) share.contested = numbers[share.node];
  found.any_meets_lower = communicator.any(
      std::any_of(found.shares.begin(), found.shares.end(), std::mem_fn(&HeldNodes::Share::meets_lower)));
  found.sides = holding_sides(space, contested, [&](int dimension, const Entity& entity) {
    return index_of_holder(found.holders, dimension, entity);
  });
  return found;
}

}  // namespace lobatto
