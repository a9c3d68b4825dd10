#include "problem/binding/fixed_nodes.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "mesh/groups.h"
#include "problem/sampling/checked_value.h"
#include "problem/sampling/mapped_points.h"

namespace lobatto {
namespace {

/// A space of odd degree has no middle nodes. It is then a coarse level of multigrid, which stays inside the finest
/// space by holding the whole edge or face.
bool holds_middles(const FixedValue& entry) {
  return !entry.groups.empty() && entry.groups.front()->origin.holds_middles;
}

/// For each node, the last entry that fixes it, or -1.
std::vector<std::int32_t> find_winners(std::span<const FixedValue> entries, const Space& space) {
  std::vector<std::int32_t> winners(space.count, -1);
  for (int entry = 0; entry < std::ssize(entries); ++entry) {
    for (const Batch& batch : batches_of(*space.mesh, entries[entry].groups)) {
      const ClosureNodes nodes(batch, space);
      const auto [first, end] = nodes.range(holds_middles(entries[entry]));
      for (const int cell : batch.cells)
        for (int node = first; node < end; ++node) winners[nodes(cell, node)] = entry;
    }
  }
  combine_shared(space, std::span(winners), Combine::max);
  return winners;
}

/// Entities that share a node may round its place differently. Taking the largest value keeps that from the partition.
void raise_values(const FixedValue& fixed, int entry, const Space& space, double time,
                  std::span<const std::int32_t> winners, std::span<double> values) {
  for (const Batch& batch : batches_of(*space.mesh, fixed.groups)) {
    const ClosureNodes nodes(batch, space);
    MappedPoints map(batch, nodes.element().nodes());
    for (const int cell : batch.cells) {
      const std::span<const Point> positions = map.positions(cell);
      for (int node = 0; node < nodes.size(); ++node) {
        const std::int32_t number = nodes(cell, node);
        if (winners[number] != entry) continue;
        const double value = fixed.value(positions[node], time);
        if (!std::isfinite(value)) throw not_finite(fixed.value, *space.mesh, positions[node]);
        values[number] = std::max(values[number], value);
      }
    }
  }
}

}  // namespace

std::vector<FixedValue> bind_fixed_value(const Mesh& mesh, const GroupNames& names, const Expression& value,
                                         int degree) {
  std::vector<FixedValue> entries;
  FixedValue whole{{}, value};
  for (const auto& [name, place] : names) {
    for (const Group* group : find_held_groups(mesh, name, place)) {
      if (!group->origin.holds_middles)
        whole.groups.push_back(group);
      else if (degree % 2 == 0)
        entries.push_back({{group}, value});
      else
        throw misplaced_middles(*group, place, "be fixed at an odd degree");
    }
  }
  if (!whole.groups.empty()) entries.push_back(std::move(whole));
  return entries;
}

FixedNodes fix_nodes(std::span<const FixedValue> entries, const Space& space, double time) {
  if (entries.empty()) return {};
  const std::vector<std::int32_t> winners = find_winners(entries, space);

  // Constants need no array over all nodes.
  const auto varies = [](const FixedValue& entry) { return !entry.value.is_constant(); };
  std::vector<double> values;
  if (std::any_of(entries.begin(), entries.end(), varies)) {
    values.assign(space.count, -std::numeric_limits<double>::infinity());
    space.mesh->communicator.together([&] {
      for (int entry = 0; entry < std::ssize(entries); ++entry)
        if (varies(entries[entry])) raise_values(entries[entry], entry, space, time, winners, values);
    });
    combine_shared(space, std::span(values), Combine::max);
  }

  FixedNodes fixed;
  for (std::int32_t node = 0; node < space.count; ++node) {
    if (winners[node] < 0) continue;
    const FixedValue& winner = entries[winners[node]];
    fixed.nodes.push_back(node);
    fixed.values.push_back(varies(winner) ? values[node] : winner.value({}));
    fixed.entries.push_back(winners[node]);
  }
  return fixed;
}

}  // namespace lobatto
