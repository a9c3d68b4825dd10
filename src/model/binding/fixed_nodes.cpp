#include "model/binding/fixed_nodes.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "base/large_vector.h"
#include "mesh/groups.h"
#include "model/sampling/branches.h"
#include "model/sampling/checked_value.h"
#include "model/sampling/mapped_points.h"
#include "model/sampling/own_side.h"
#include "space/hanging_nodes.h"

namespace lobatto {
namespace {

/// Whether the entry fixes only mid-side nodes. A space of odd degree has none. Such a space is a coarse level of
/// multigrid, and fixes the whole edge or face so as to remain a subspace of the finest one.
bool holds_middles(const FixedValue& entry) {
  return !entry.groups.empty() && entry.groups.front()->origin.holds_middles;
}

/// For each node, the last entry that fixes it, or -1. A hanging node gets its value from its masters, which are in the
/// same groups.
std::vector<std::int32_t> deciding_entries(std::span<const FixedValue> entries, const Space& space) {
  std::vector<std::int32_t> entry_of = large_vector<std::int32_t>(space.count, -1);
  for (int entry = 0; entry < std::ssize(entries); ++entry) {
    for (const Batch& batch : batches_of(*space.mesh, entries[entry].groups)) {
      const ClosureNodes nodes(batch, space);
      const auto [first, end] = nodes.range(holds_middles(entries[entry]));
      for (const int cell : batch.cells)
        for (int node = first; node < end; ++node) entry_of[nodes(cell, node)] = entry;
    }
  }
  combine_shared(space, std::span(entry_of), Combine::max);
  if (!space.mesh->hanging) return entry_of;
  const std::vector<bool> hangs = HangingNodes::flags(space);
  for (std::int32_t node = 0; node < space.count; ++node)
    if (hangs[node]) entry_of[node] = -1;
  return entry_of;
}

}  // namespace

void raise_values(const Expression& formula, std::span<const Batch> batches, const Space& space, double time,
                  const std::vector<bool>& is_split, const std::function<bool(std::int32_t node)>& wanted,
                  std::span<double> values) {
  const bool has_sides = !is_split.empty() && may_jump_in_space(formula);
  for (const Batch& batch : batches) {
    const ClosureNodes nodes(batch, space);
    const Point middle = reference_centre(batch.entity().shape);
    MappedPoints map(batch, nodes.element().nodes()), centre(batch, {&middle, 1});
    for (const int cell : batch.cells) {
      std::span<const Point> positions;
      for (int node = 0; node < nodes.size(); ++node) {
        const std::int32_t number = nodes(cell, node);
        if (!wanted(number)) continue;
        if (positions.empty()) positions = map.positions(cell);
        const double value =
            has_sides && is_split[number]
                ? OwnSide::value_at_seam(formula, positions[node], centre.positions(cell).front(), time)
                : formula(positions[node], time);
        if (!std::isfinite(value)) throw not_finite(formula, *space.mesh, positions[node]);
        values[number] = std::max(values[number], value);
      }
    }
  }
}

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

FixedNodes fix_nodes(std::span<const FixedValue> entries, const Space& space, double time,
                     const std::vector<bool>& is_split) {
  if (entries.empty()) return {};
  const std::vector<std::int32_t> entry_of = deciding_entries(entries, space);

  // Constants need no array over all nodes.
  const auto varies = [](const FixedValue& entry) { return !entry.value.is_constant(); };
  std::vector<double> values;
  if (std::any_of(entries.begin(), entries.end(), varies)) {
    values.assign(space.count, -std::numeric_limits<double>::infinity());
    space.mesh->communicator.together([&] {
      for (int entry = 0; entry < std::ssize(entries); ++entry)
        if (varies(entries[entry]))
          raise_values(
              entries[entry].value, batches_of(*space.mesh, entries[entry].groups), space, time, is_split,
              [&](std::int32_t node) { return entry_of[node] == entry; }, values);
    });
    combine_shared(space, std::span(values), Combine::max);
  }

  FixedNodes fixed;
  fixed.nodes = indices_where(space.count, [&](int node) { return entry_of[node] >= 0; });
  for (const std::int32_t node : fixed.nodes) {
    const FixedValue& entry = entries[entry_of[node]];
    fixed.values.push_back(varies(entry) ? values[node] : entry.value({}));
    fixed.entries.push_back(entry_of[node]);
  }
  return fixed;
}

}  // namespace lobatto
