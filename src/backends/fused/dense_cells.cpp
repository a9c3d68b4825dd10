#include "backends/fused/dense_cells.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "backends/fused/dense_fields.h"
#include "backends/fused/source_text.h"

namespace lobatto {
namespace {

constexpr int block_cells = 64;

/// How many numbers a cell keeps of a field in shared memory.
int row_numbers(const DenseField& field, int points) {
  if (field.has_matrix()) return field.nodes() * field.type.components;
  if (field.type.kind == FieldKind::point_data) return points * field.type.width();
  return field.type.kind == FieldKind::cell_data ? field.type.width() : 0;
}

/// On an H200, the other kernels are as fast beyond these sizes. The interpreter would leave a thread no registers.
bool suits_one_thread(const TermSpec& spec) {
  constexpr int most_sums = 12, most_products = 1600, most_bytes = 700;
  int sums = 0, products = 0, bytes = 0, point_fields = 0;
  for (const DenseField& field : dense_fields(spec)) {
    if (field.is_direct || (field.is_output && !field.has_matrix())) return false;
    bytes += row_numbers(field, spec.rule.size()) * bytes_of(spec.precision);
    point_fields += field.type.kind == FieldKind::point_data ? 1 : 0;
    products += spec.rule.size() * field.nodes() * field.type.width();
    if (field.is_output) sums += field.nodes() * field.type.components;
  }
  return sums <= most_sums && products <= most_products && bytes <= most_bytes && point_fields <= 1 &&
         !spec.law.interprets && !spec.has_slots;
}

void append_rows(const DenseField& field, std::vector<double>& tables) {
  for (int point = 0; point < field.spec.basis->points; ++point)
    for (int slot = 0; slot < field.type.slots(); ++slot)
      for (int node = 0; node < field.nodes(); ++node) {
        const double entry = field.entry(slot, point, node);
        tables.push_back(std::abs(entry) < 1e-14 ? 0 : entry);  // the rounding error of an exact 0
      }
}

}  // namespace

std::optional<CellKernel> cell_kernel_for(const TermSpec& spec) {
  if (!suits_one_thread(spec)) return std::nullopt;
  int size = 0, point_data_offset = 0, output_nodes = 1;
  std::string members = type_lists(spec, "Offsets", [&](const DenseField& field) {
    const int numbers = row_numbers(field, spec.rule.size());
    if (field.type.kind == FieldKind::point_data) point_data_offset = size;
    if (field.is_output) output_nodes = std::max(output_nodes, field.nodes());
    return fmt::format("Int<{}>", std::exchange(size, size + (numbers > 0 ? block_cells * (numbers | 1) : 0)));
  });
  members += fmt::format("  static constexpr int cells = {}, output_nodes = {};\n", block_cells, output_nodes);
  const DenseSource form = dense_form(spec, members, append_rows);
  const std::string_view headers[] = {"kernels/fused/dense_cells.h"};
  return CellKernel{source_preamble(spec, headers) + form.text +
                        table_definition("LOBATTO_INDEXED_TABLE", "matrices", form.tables) +
                        fmt::format("using Kernel = DenseCellKernel<Form>;\n"
                                    "using Team = CellTeam<GpuTeam<Real, {0}, {0}, false>, {1}>;\n",
                                    block_cells, point_data_offset),
                    block_cells, size * bytes_of(spec.precision)};
}

}  // namespace lobatto
