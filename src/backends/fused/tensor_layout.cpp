#include "backends/fused/tensor_layout.h"

#include <algorithm>
#include <array>
#include <utility>

#include "backends/fused/bank_conflicts.h"

namespace lobatto {
namespace {

using Triple = std::array<int, 3>;

/// What a cell keeps in the scratch.
struct Demand {
  Triple extents{1, 1, 1};
  int arrays = 0;
  int components = 1;  ///< of the field with the most arrays
  int component_arrays = 1;
  int nodes = 1;
  int cell_data = 0;
  int rule = 0;
};

Demand demand_of(const TermSpec& spec) {
  Demand demand;
  const auto add_side = [&](const std::vector<FieldType>& types, const std::vector<FieldSpec>& fields) {
    int arrays = 0;
    for (std::size_t i = 0; i < types.size(); ++i) {
      if (types[i].kind == FieldKind::cell_data) demand.cell_data += types[i].width();
      if (types[i].kind == FieldKind::weight) demand.rule = 2 * spec.rule.factor.size();
      if (types[i].kind != FieldKind::nodal) continue;
      const EdgeLines* edges = fields[i].basis->edge_lines.get();
      const int each = edges && edges->has_curl ? 6 : std::max(1, types[i].directions);
      arrays += types[i].components * each;
      demand.nodes = std::max(demand.nodes, edges ? edges->closed.nodes : fields[i].basis->nodes);
      if (types[i].components * each < demand.components * demand.component_arrays) continue;
      demand.components = types[i].components;
      demand.component_arrays = each;
    }
    demand.arrays = std::max(demand.arrays, arrays);
  };
  add_side(spec.law.inputs, spec.inputs);
  add_side(spec.law.outputs, spec.outputs);
  const int points = spec.rule.factor.size();
  demand.extents = {demand.nodes, spec.rule.dimension > 1 ? std::max(demand.nodes, points) : 1,
                    spec.rule.dimension > 2 ? points : 1};
  return demand;
}

/// `axes` are in order of growing stride; `padding` follows the first two of them, and the cell.
TensorLayout lay_out(const Demand& demand, int cells, const Triple& axes, const Triple& padding) {
  Triple strides{};
  int stride = 1;
  for (int i = 0; i < 3; ++i) {
    strides[axes[i]] = stride;
    stride = stride * demand.extents[axes[i]] + (i < 2 ? padding[i] : 0);
  }
  TensorLayout layout{strides[0], strides[1], strides[2], stride, stride * demand.arrays + padding[2]};
  // Even offsets let pairs of cell data be read as one.
  layout.cell_data_offset = (cells * layout.cell_stride + 3) / 4 * 4;
  layout.cell_data_stride = (demand.cell_data + 1) / 2 * 2;
  layout.rule_offset = layout.cell_data_offset + cells * layout.cell_data_stride;
  layout.size = std::max(1, layout.rule_offset + demand.rule);
  return layout;
}

int cost_of(const TensorLayout& layout, const TermSpec& spec, const Demand& demand, int cells) {
  const int banks = shared_banks(spec.precision);
  const int dim = spec.rule.dimension;
  const int p = demand.nodes;
  const int q = spec.rule.factor.size();
  const int arrays = demand.component_arrays;
  const int z_arrays = arrays == 3 ? 2 : 1;
  const Sweep cell{cells, layout.cell_stride};
  const Sweep component{demand.components, arrays * layout.array_stride};
  const Sweep x{p, layout.x_stride};
  const Sweep z{demand.extents[2], layout.z_stride};
  const int gathering = bank_passes({component, x, Sweep{dim > 1 ? p : 1, layout.y_stride}, cell}, banks);
  const int along_y = dim > 1 ? bank_passes({x, z, component, cell}, banks) : 0;
  const int along_x = bank_passes({z, Sweep{dim > 1 ? q : 1, layout.y_stride}, cell, Sweep{1, 0}}, banks);
  return gathering * z_arrays * z.count + along_y * (z_arrays * p + arrays * q) + along_x * demand.arrays * p;
}

}  // namespace

TensorLayout packed_layout(const TermSpec& spec, int cells) { return lay_out(demand_of(spec), cells, {0, 1, 2}, {}); }

TensorLayout padded_layout(const TermSpec& spec, int cells, int max_size) {
  const Demand demand = demand_of(spec);
  TensorLayout best = packed_layout(spec, cells);
  const int size_limit = std::min(max_size, best.size + best.size / 4);  // more would cost resident blocks
  int least = cost_of(best, spec, demand, cells);
  const int cell_paddings = cells > 1 ? shared_banks(spec.precision) : 1;
  Triple axes{0, 1, 2};
  do {
    for (int first = 0; first < 4; ++first)
      for (int second = 0; second < 16; ++second)
        for (int third = 0; third < cell_paddings; ++third) {
          const TensorLayout layout = lay_out(demand, cells, axes, {first, second, third});
          if (layout.size > size_limit) break;
          const int cost = cost_of(layout, spec, demand, cells);
          if (std::pair(cost, layout.size) >= std::pair(least, best.size)) continue;
          least = cost;
          best = layout;
        }
  } while (std::next_permutation(axes.begin(), axes.end()));
  return best;
}

int staged_bytes(const TermSpec& spec, int cells) {
  int fields = 0;
  int bytes = 0;
  for (const FieldType& field : spec.law.inputs) {
    if (field.kind != FieldKind::point_data) continue;
    ++fields;
    bytes = field.width() * spec.rule.size() * bytes_of(spec.precision);
  }
  return fields == 1 && bytes % 16 == 0 ? 16 + cells * bytes : 0;
}

bool can_halve_lines(const TermSpec& spec) {
  const auto is_plain = [](const FieldSpec& field) {
    return !field.basis || (field.basis->tensor && !field.basis->modal);
  };
  return spec.rule.factor.size() > 2 && std::ranges::all_of(spec.inputs, is_plain) &&
         std::ranges::all_of(spec.outputs, is_plain);
}

int law_lines(const TermSpec& spec) { return spec.rule.size() / spec.rule.factor.size(); }

}  // namespace lobatto
