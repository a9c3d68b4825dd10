#pragma once

#include <memory>
#include <span>
#include <vector>

#include "backends/array.h"
#include "operators/cell_set.h"

namespace lobatto {

/// Which node of a vector each node of each cell is. A negative one is a gap.
struct Restriction {
  Array<int> nodes;  ///< [cell][node]
  int cell_nodes = 0;
  bool has_gaps = false;
  bool reaches_inner_nodes = false;  ///< a cell's row has all the nodes inside that cell, and none inside another
};

std::shared_ptr<const Restriction> make_restriction(Device& device, const CellSet& set, const Space& space);

/// Every cell has nodes of its own, one cell after another.
std::shared_ptr<const Restriction> discontinuous_restriction(Device& device, int cells, int cell_nodes);

/// A table of nodes turned about: each node that it holds, ascending, with its places in the table, ascending.
struct Incidence {
  std::vector<int> nodes;
  std::vector<int> offsets{0};  ///< into `places`; one more than `nodes`
  std::vector<int> places;
};

Incidence incidence_of(std::span<const int> table);

struct DeviceIncidence {
  DeviceIncidence(Device& device, const Incidence& incidence)
      : nodes(device, incidence.nodes), offsets(device, incidence.offsets), places(device, incidence.places) {}

  Array<int> nodes;
  Array<int> offsets;
  Array<int> places;
};

}  // namespace lobatto
