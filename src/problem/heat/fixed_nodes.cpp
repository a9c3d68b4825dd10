#include <algorithm>
#include <limits>

#include "problem/heat/model.h"
#include "problem/sampling/checked_value.h"
#include "problem/sampling/mapped_points.h"

namespace lobatto {
namespace {

/// For each node, the last entry that fixes it, or -1.
std::vector<std::int32_t> find_winners(const HeatModel& model, const Space& space) {
  std::vector<std::int32_t> winners(space.count, -1);
  for (int entry = 0; entry < std::ssize(model.fixed); ++entry) {
    for (const Batch& batch : batches_of(*model.mesh, model.fixed[entry].groups)) {
      const ClosureNodes nodes(batch, space);
      for (const int cell : batch.cells)
        for (int node = 0; node < nodes.size(); ++node) winners[nodes(cell, node)] = entry;
    }
  }
  combine_shared(space, std::span(winners), Combine::max);
  return winners;
}

/// Entities that share a node may round its place differently. Taking the largest value keeps that from the partition.
void raise_values(const HeatModel& model, int entry, const Space& space, std::span<const std::int32_t> winners,
                  std::span<double> values) {
  const FixedTemperature& fixed = model.fixed[entry];
  for (const Batch& batch : batches_of(*model.mesh, fixed.groups)) {
    const ClosureNodes nodes(batch, space);
    MappedPoints map(batch, nodes.element().nodes());
    for (const int cell : batch.cells) {
      const std::span<const Point> positions = map.positions(cell);
      for (int node = 0; node < nodes.size(); ++node) {
        const std::int32_t number = nodes(cell, node);
        if (winners[number] == entry)
          values[number] = std::max(values[number], finite_value(fixed.value, *model.mesh, positions[node]));
      }
    }
  }
}

}  // namespace

FixedNodes fix_nodes(const HeatModel& model, const Space& space) {
  if (model.fixed.empty()) return {};
  const std::vector<std::int32_t> winners = find_winners(model, space);

  // Constants need no array over all nodes.
  const auto varies = [](const FixedTemperature& entry) { return !entry.value.is_constant(); };
  std::vector<double> values;
  if (std::any_of(model.fixed.begin(), model.fixed.end(), varies)) {
    values.assign(space.count, -std::numeric_limits<double>::infinity());
    model.mesh->communicator.together([&] {
      for (int entry = 0; entry < std::ssize(model.fixed); ++entry)
        if (varies(model.fixed[entry])) raise_values(model, entry, space, winners, values);
    });
    combine_shared(space, std::span(values), Combine::max);
  }

  FixedNodes fixed;
  for (std::int32_t node = 0; node < space.count; ++node) {
    if (winners[node] < 0) continue;
    const FixedTemperature& winner = model.fixed[winners[node]];
    fixed.nodes.push_back(node);
    fixed.values.push_back(varies(winner) ? values[node] : winner.value({}));
    fixed.entries.push_back(winners[node]);
  }
  return fixed;
}

}  // namespace lobatto
