#pragma once

#include <memory>
#include <span>
#include <vector>

#include "backends/array.h"
#include "kernels/oriented.h"
#include "operators/cell_set.h"

namespace lobatto {

/// Which node of a vector each node of each cell is. A negative one is a gap.
struct Restriction {
  Array<int> nodes;  ///< [cell][node]
  int cell_nodes = 0;
  bool has_gaps = false;
  bool reaches_inner_nodes = false;  ///< a cell's row has all the nodes inside that cell, and none inside another
  bool is_oriented = false;          ///< `nodes` are the entries of kernels/oriented.h
};

std::shared_ptr<const Restriction> make_restriction(Device& device, const CellSet& set, const Space& space);

/// Every cell has nodes of its own, one cell after another.
std::shared_ptr<const Restriction> discontinuous_restriction(Device& device, int cells, int cell_nodes);

/// The transpose of a table of nodes: each node that it holds, with the indices at which the table has it. Both ascend.
struct Incidence {
  std::vector<int> nodes;
  std::vector<int> offsets{0};  ///< into `indices`; one more than `nodes`
  std::vector<int> indices;
  std::vector<signed char> signs = {};  ///< one for each place in an oriented table
};

Incidence incidence_of(std::span<const int> table, bool is_oriented = false);
Incidence incidence_of(const Restriction& restriction);

/// Calls visit(node, sign) for each node that an entry of a table stands for.
template <class Visit>
void for_each_node(int entry, bool is_oriented, const Visit& visit) {
  if (is_oriented) return kernels::share_out<kernels::Lookup::oriented>(entry, 1, visit);
  if (entry >= 0) visit(entry, 1);
}

struct DeviceIncidence {
  DeviceIncidence(Device& device, const Incidence& incidence)
      : nodes(device, incidence.nodes),
        offsets(device, incidence.offsets),
        indices(device, incidence.indices),
        signs(device, incidence.signs) {}

  Array<int> nodes;
  Array<int> offsets;
  Array<int> indices;
  Array<signed char> signs;
};

}  // namespace lobatto
