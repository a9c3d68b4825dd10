#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "backends/term.h"
#include "operators/restriction.h"

namespace lobatto {

/// Where some outputs write, so that no node of their vector gets more than two atomic additions. A node with more
/// shares has a slot for each (kernels/loops/slots.h), and slots are numbered after the nodes.
struct SlotPlan {
  struct Output {
    std::shared_ptr<const Restriction> restriction;  ///< with no differences among its entries
    MergingBlock block;

    bool operator==(const Output&) const = default;
  };
  struct Table {
    Array<int> nodes;
    Array<std::uint16_t> sources;  ///< if it is a MergedTable
  };

  SlotPlan(std::vector<Output> given, Device& device, int node_count);

  std::vector<Output> outputs;
  int nodes;
  int lone_nodes = 0;         ///< the first nodes, which have exactly one share
  std::vector<Table> tables;  ///< for each output; none if no node has two shares
  int slots = 0;
  Array<int> summed_nodes;
  Array<int> first_groups;
};

/// An operator, its smoother and their diagonals have the same outputs, and a plan is slow to make, so they share it.
std::shared_ptr<const SlotPlan> slot_plan_for(const std::vector<SlotPlan::Output>& outputs, Device& device, int nodes);

}  // namespace lobatto
