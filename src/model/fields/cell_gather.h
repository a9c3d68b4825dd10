#pragma once

#include <span>
#include <vector>

#include "basis/lanes.h"
#include "model/fields/field.h"

namespace lobatto {

class NedelecElement;

/// For each lane, its row of a table of nodes or unknowns.
using LaneEntries = std::array<const std::int32_t*, lane_count>;

/// Fills in `nodal`, which is [node][component].
void gather_nodes(const double* values, std::size_t components, const LaneEntries& nodes, std::span<Lanes> nodal);

/// The changes from the first node. With `has_remainders`, `differences` holds those at first.
void subtract_first(std::span<const Lanes> nodal, std::size_t components, bool has_remainders,
                    std::span<Lanes> differences);

/// Gathers a solution at the nodes of a few cells of one block, as [node][component]. Each result is computed when it
/// is first asked for, and is valid until the next select().
class CellGather {
 public:
  CellGather(const NodalValues& solution, int block);

  void select(const LaneCells& cells);

  /// Edge unknowns become nodal values too: each reference component lies in the Lagrange space of the same degree.
  std::span<const Lanes> values();
  /// The values with their remainders, less those of the first node. A large offset would only add rounding to the
  /// gradients.
  std::span<const Lanes> differences();

 private:
  NodalValues solution_;
  const NedelecElement* edge_element_ = nullptr;
  const std::int32_t* table_ = nullptr;  ///< [cell][unknown]
  std::size_t per_cell_ = 0;
  LaneEntries rows_{};  ///< those of the selected cells
  bool has_values_ = false;
  std::vector<Lanes> values_, differences_;
};

}  // namespace lobatto
