#include "operators/slot_plan.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "base/error.h"
#include "kernels/loops/slots.h"
#include "operators/merged_table.h"

namespace lobatto {
namespace {

/// The bits of an entry that number its node.
int node_bits(const SlotPlan::Output& output) {
  return output.restriction->is_oriented ? kernels::most_oriented_nodes - 1 : std::numeric_limits<int>::max();
}

std::vector<int> count_shares(const std::vector<SlotPlan::Output>& outputs, const std::vector<MergedTable>& written,
                              int nodes) {
  std::vector<int> shares(nodes);
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    const int bits = node_bits(outputs[i]);
    for (const int entry : written[i].nodes)
      if (entry >= 0) ++shares[entry & bits];
  }
  return shares;
}

/// Whether there was any to merge.
bool merge_tables(const std::vector<SlotPlan::Output>& outputs, std::vector<MergedTable>& written) {
  bool any = false;
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    if (outputs[i].block.cells == 0) continue;
    written[i] = merge_table(written[i].nodes, outputs[i].restriction->cell_nodes, outputs[i].block);
    any = true;
  }
  return any;
}

}  // namespace

SlotPlan::SlotPlan(std::vector<Output> given, Device& device, int node_count)
    : outputs(std::move(given)), nodes(node_count) {
  std::vector<MergedTable> written;
  int most = std::numeric_limits<int>::max();
  for (const Output& output : outputs) {
    written.push_back({output.restriction->nodes.download(), {}});
    most = std::min(most, node_bits(output));
  }
  std::vector<int> shares = count_shares(outputs, written, nodes);
  const bool any_shared = std::any_of(shares.begin(), shares.end(), [](int n) { return n > 1; });
  if (any_shared && merge_tables(outputs, written)) shares = count_shares(outputs, written, nodes);
  lone_nodes =
      static_cast<int>(std::find_if(shares.begin(), shares.end(), [](int n) { return n != 1; }) - shares.begin());
  if (!any_shared) return;

  std::vector<int> summed, groups{0};
  std::vector<int>& next_slot = shares;  // from here on; -1 where there are none
  for (int node = 0; node < nodes; ++node) {
    const int count = std::exchange(next_slot[node], -1);
    if (count <= 2) continue;
    if (count + kernels::slot_group > most - nodes - slots)
      throw resource_error(fmt::format("a deterministic run needs more than {} partial sums on a rank", most),
                           "Use more ranks.");
    summed.push_back(node);
    next_slot[node] = nodes + slots;
    groups.push_back(groups.back() + (count + kernels::slot_group - 1) / kernels::slot_group);
    slots = groups.back() * kernels::slot_group;
  }
  summed_nodes = Array<int>(device, summed);
  first_groups = Array<int>(device, groups);
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    const int bits = node_bits(outputs[i]);
    for (int& entry : written[i].nodes)
      if (entry >= 0 && next_slot[entry & bits] >= 0) entry = (entry & ~bits) | next_slot[entry & bits]++;
    tables.push_back({Array<int>(device, written[i].nodes), Array<std::uint16_t>(device, written[i].sources)});
  }
}

std::shared_ptr<const SlotPlan> slot_plan_for(const std::vector<SlotPlan::Output>& outputs, Device& device, int nodes) {
  static std::vector<std::weak_ptr<const SlotPlan>> made;
  std::erase_if(made, [](const auto& plan) { return plan.expired(); });
  for (const auto& known : made)
    if (auto plan = known.lock(); plan->nodes == nodes && plan->outputs == outputs) return plan;
  auto plan = std::make_shared<const SlotPlan>(outputs, device, nodes);
  made.push_back(plan);
  return plan;
}

}  // namespace lobatto
