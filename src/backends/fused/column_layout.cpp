#include "backends/fused/column_layout.h"

#include <algorithm>
#include <array>
#include <utility>

#include "backends/fused/bank_conflicts.h"
#include "backends/grouping.h"

namespace lobatto {
namespace {

class ColumnPlanner {
 public:
  /// After a row, a mode's arrays, a component and a cell.
  using Padding = std::array<int, 4>;

  ColumnPlanner(const TermSpec& spec, int cells, bool takes_whole_planes)
      : p_(spec.inputs[0].basis->nodes),
        q_(spec.inputs[0].basis->points),
        components_(spec.law.inputs[0].components),
        cell_data_(spec.law.inputs[1].width()),
        cells_(cells),
        banks_(shared_banks(spec.precision)),
        takes_whole_planes_(takes_whole_planes) {}

  int banks() const { return banks_; }

  ColumnLayout lay_out(const Padding& padding) const {
    ColumnLayout layout;
    layout.takes_whole_planes = takes_whole_planes_;
    layout.y_stride = q_ + padding[0];
    layout.node_y_stride = takes_whole_planes_ ? p_ : layout.y_stride;
    layout.array_stride = q_ * layout.y_stride;
    layout.mode_stride = 3 * layout.array_stride + padding[1];
    layout.component_stride = p_ * layout.mode_stride + padding[2];
    layout.cell_stride = components_ * layout.component_stride + padding[3];
    // Even offsets let pairs of cell data be read as one.
    layout.cell_data_offset = round_up(cells_ * layout.cell_stride, 4);
    layout.cell_data_stride = round_up(cell_data_, 2);
    layout.rule_offset = layout.cell_data_offset + cells_ * layout.cell_data_stride;
    layout.size = layout.rule_offset + 2 * q_;
    layout.first = starts(layout, {takes_whole_planes_ ? 1 : p_, 1});
    if (!takes_whole_planes_) layout.second = starts(layout, {q_, layout.y_stride});
    return layout;
  }

  /// The passes through the banks on the way to the law.
  int cost_of(const ColumnLayout& layout) const {
    const Sweep cell{cells_, layout.cell_stride};
    const Sweep component{components_, layout.component_stride};
    const int gathering = bank_passes({component, Sweep{p_, 1}, Sweep{p_, layout.node_y_stride}, cell}, banks_);
    const int law = bank_passes({Sweep{q_, 1}, Sweep{q_, layout.y_stride}, cell, Sweep{1, 0}}, banks_);
    const int first = bank_passes(spread_over_banks(layout.first, banks_), banks_);
    const int second = bank_passes(spread_over_banks(layout.second, banks_), banks_);
    return gathering * p_ + law * 3 * p_ * components_ +
           first * (takes_whole_planes_ ? p_ * p_ + 3 * q_ * q_ : p_ + 2 * q_) + second * (2 * p_ + 3 * q_);
  }

 private:
  std::vector<int> starts(const ColumnLayout& layout, Sweep within_plane) const {
    std::vector<int> places;
    for (int cell = 0; cell < cells_; ++cell)
      for (int plane = 0; plane < components_ * p_; ++plane)
        for (int i = 0; i < within_plane.count; ++i)
          places.push_back(cell * layout.cell_stride + plane / p_ * layout.component_stride +
                           plane % p_ * layout.mode_stride + i * within_plane.stride);
    return places;
  }

  int p_;
  int q_;
  int components_;
  int cell_data_;
  int cells_;
  int banks_;
  bool takes_whole_planes_;
};

}  // namespace

bool suits_columns(const TermSpec& spec) {
  if (!spec.law.works_along_z || spec.points || !spec.rule.tensor || spec.rule.dimension != 3) return false;
  const Basis& basis = *spec.inputs[0].basis;
  return &basis == spec.outputs[0].basis.get() && basis.tensor && !basis.is_collocated() &&
         (basis.points == basis.nodes || basis.points == basis.nodes + 1);
}

ColumnLayout packed_column_layout(const TermSpec& spec, int cells, bool takes_whole_planes) {
  return ColumnPlanner(spec, cells, takes_whole_planes).lay_out({});
}

ColumnLayout padded_column_layout(const TermSpec& spec, int cells, bool takes_whole_planes, int max_size) {
  const ColumnPlanner planner(spec, cells, takes_whole_planes);
  ColumnLayout best = planner.lay_out({});
  const int size_limit = std::min(max_size, best.size + best.size / 4);  // more would cost resident blocks
  int least = planner.cost_of(best);
  const int component_paddings = spec.law.inputs[0].components > 1 ? planner.banks() : 1;
  const int cell_paddings = cells > 1 ? planner.banks() : 1;
  for (int row = 0; row < 2; ++row)
    for (int mode = 0; mode < 4; ++mode)
      for (int both = 0; both < component_paddings * cell_paddings; ++both) {
        ColumnLayout layout = planner.lay_out({row, mode, both / cell_paddings, both % cell_paddings});
        if (layout.size > size_limit) continue;
        const int cost = planner.cost_of(layout);
        if (std::pair(cost, layout.size) >= std::pair(least, best.size)) continue;
        least = cost;
        best = std::move(layout);
      }
  best.first = spread_over_banks(best.first, planner.banks());
  best.second = spread_over_banks(best.second, planner.banks());
  return best;
}

}  // namespace lobatto
