#include "model/fields/cell_gather.h"

#include <algorithm>
#include <utility>

#include "basis/nedelec.h"
#include "kernels/oriented.h"

namespace lobatto {
namespace {

LOBATTO_IN_LANES void gather_edges(const double* values, const NedelecElement& element, const LaneEntries& entries,
                                   std::span<Lanes> nodal) {
  std::fill(nodal.begin(), nodal.end(), Lanes(0));
  for (int unknown = 0; unknown < element.size(); ++unknown) {
    const Lanes integral = lanes_of([&](int lane) {
      return kernels::gather_entry<kernels::Lookup::oriented>(entries[lane][unknown],
                                                              [&](int node) { return values[node]; });
    });
    for (const NedelecElement::NodalValue& term : element.function(unknown))
      nodal[3 * term.node + term.component] += integral * term.value;
  }
}

}  // namespace

LOBATTO_IN_LANES void gather_nodes(const double* values, std::size_t components, const LaneEntries& nodes,
                                   std::span<Lanes> nodal) {
  const LaneEntries rows = nodes;
  if (components == 1) {
    for (std::size_t node = 0; node < nodal.size(); ++node)
      nodal[node] = lanes_of([&](int lane) { return values[rows[lane][node]]; });
    return;
  }
  for (std::size_t node = 0; node * components < nodal.size(); ++node)
    for (std::size_t i = 0; i < components; ++i)
      nodal[node * components + i] = lanes_of([&](int lane) { return values[rows[lane][node] * components + i]; });
}

LOBATTO_IN_LANES void subtract_first(std::span<const Lanes> nodal, std::size_t components, bool has_remainders,
                                     std::span<Lanes> differences) {
  for (std::size_t i = 0; i < components; ++i) {
    const Lanes level = nodal[i], first_remainder = differences[i];
    for (std::size_t entry = i; entry < nodal.size(); entry += components) {
      const Lanes change = nodal[entry] - level;
      differences[entry] = has_remainders ? change + (differences[entry] - first_remainder) : change;
    }
  }
}

CellGather::CellGather(const NodalValues& solution, int block) : solution_(solution) {
  const Shape shape = solution.space->mesh->blocks[block].shape;
  per_cell_ = lagrange_element(shape, solution.space->degree).size();
  values_.resize(per_cell_ * solution.components);
  table_ = (solution.edges ? solution.edges : solution.space)->cell_nodes[block].data();
  if (!solution.edges) return;
  edge_element_ = &nedelec_element(shape, solution.edges->degree);
  per_cell_ = edge_element_->size();
}

void CellGather::select(const LaneCells& cells) {
  for (int lane = 0; lane < lane_count; ++lane) rows_[lane] = table_ + cells[lane] * per_cell_;
  has_values_ = false;
}

std::span<const Lanes> CellGather::values() {
  if (std::exchange(has_values_, true)) return values_;
  if (edge_element_)
    gather_edges(solution_.values.data(), *edge_element_, rows_, values_);
  else
    gather_nodes(solution_.values.data(), solution_.components, rows_, values_);
  return values_;
}

std::span<const Lanes> CellGather::differences() {
  differences_.resize(values_.size());
  const bool has_remainders = !solution_.remainders.empty();
  if (has_remainders) gather_nodes(solution_.remainders.data(), solution_.components, rows_, differences_);
  subtract_first(values(), solution_.components, has_remainders, differences_);
  return differences_;
}

}  // namespace lobatto
