#include "backends/fused/dense_layout.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "backends/fused/dense_fields.h"

namespace lobatto {
namespace {

/// The numbers at a point that the matrices of one side give or take.
int matrix_width(const std::vector<DenseField>& fields, bool of_outputs) {
  int width = 0;
  for (const DenseField& field : fields)
    if (field.has_matrix() && field.is_output == of_outputs) width += field.type.width();
  return std::max(1, width);
}

/// Gives the fields their rows: outputs at the points first, then inputs, then outputs at the nodes.
void place_fields(DenseLayout& layout, const std::vector<DenseField>& fields, int points,
                  const std::function<int(const DenseField&)>& thread_nodes_of) {
  int point_rows = 0;
  int rows = matrix_width(fields, true) * layout.tile_points;
  const int first_input_row = rows;
  int most_rows = rows;
  for (const DenseField& field : fields) {
    // With one tile, the inputs are spent by the time that the outputs are written.
    if (field.is_output && field.index == 0 && layout.tile_points >= points) rows = first_input_row;
    const int thread_nodes = field.is_output && field.has_matrix() ? thread_nodes_of(field) : 1;
    (field.is_output ? layout.outputs : layout.inputs).push_back({rows, point_rows, thread_nodes});
    if (field.type.kind == FieldKind::cell_data) rows += field.type.width();
    if (field.has_matrix()) rows += groups_of(field.nodes(), thread_nodes) * thread_nodes * field.type.components;
    if (field.has_matrix() && field.is_output) point_rows += field.type.width() * layout.tile_points;
    most_rows = std::max(most_rows, rows);
  }
  layout.size = most_rows * layout.row_stride;
}

/// Each load of a matrix's entry serves this many cells. More pay only where the products outweigh the gather.
int most_thread_cells(const TermSpec& spec, const std::vector<DenseField>& fields) {
  if (spec.law.interprets) return 1;
  constexpr int most_bytes = 300;  // of a thread's numbers at its point
  const int width = std::max(matrix_width(fields, false), matrix_width(fields, true));
  const bool is_large = std::any_of(fields.begin(), fields.end(),
                                    [](const DenseField& field) { return field.has_matrix() && field.nodes() > 32; });
  const int affordable = most_bytes / (width * bytes_of(spec.precision));
  return static_cast<int>(std::bit_floor<unsigned>(std::clamp(affordable, 1, is_large ? 8 : 4)));
}

/// `groups` times `thread_cells` cells, and as many points a tile as give each thread one.
DenseLayout block_layout(const TermSpec& spec, const std::vector<DenseField>& fields, int threads, int groups,
                         int thread_cells, int most_points) {
  const int cells = groups * thread_cells;
  // An odd number of the widest accesses puts neighbouring rows in different banks.
  const int access = std::min(thread_cells, 16 / bytes_of(spec.precision));
  DenseLayout layout{
      true, cells, thread_cells, 1, even_part(spec.rule.size(), most_points), (cells / access | 1) * access};
  place_fields(layout, fields, spec.rule.size(), [&](const DenseField& field) {
    return std::min(4, even_part(field.nodes(), groups_of(field.nodes() * field.type.components * groups, threads)));
  });
  return layout;
}

}  // namespace

DenseLayout cpu_dense_layout(const TermSpec& spec, int sums) {
  constexpr int most_thread_points = 8;  // enough sums to keep the multipliers busy; each is a copy of the law
  constexpr int tile_rows = 192;         // a quarter of a first-level cache, or so
  const std::vector<DenseField> fields = dense_fields(spec);
  const int points = spec.rule.size();
  DenseLayout layout;
  layout.thread_points = even_part(points, std::min(most_thread_points, sums / matrix_width(fields, false)));
  layout.tile_points = layout.thread_points * even_part(groups_of(points, layout.thread_points),
                                                        tile_rows / matrix_width(fields, true) / layout.thread_points);
  place_fields(layout, fields, points, [&](const DenseField& field) { return even_part(field.nodes(), sums); });
  return layout;
}

DenseLayout gpu_dense_layout(const TermSpec& spec, int threads, int max_bytes) {
  const std::vector<DenseField> fields = dense_fields(spec);
  const int most_cells = most_thread_cells(spec, fields);
  const int tile_points = even_part(spec.rule.size(), threads);
  // Small blocks leave room for others; only if none is small is all of the shared memory taken.
  for (const int limit : {std::min(max_bytes, std::clamp(max_bytes / 4, 24 << 10, 48 << 10)), max_bytes}) {
    const auto fits = [&](const DenseLayout& layout) { return layout.size * bytes_of(spec.precision) <= limit; };
    for (int groups = threads / tile_points; groups > 1; --groups)
      if (auto layout = block_layout(spec, fields, threads, groups, most_cells, tile_points); fits(layout))
        return layout;
    for (int cells = most_cells; cells >= 1; cells /= 2)
      for (int most_points = threads; most_points >= threads / 4; most_points /= 2)
        if (auto layout = block_layout(spec, fields, threads, 1, cells, most_points); fits(layout)) return layout;
  }
  throw KernelFailure(fmt::format("one cell needs more than the GPU's {} bytes of shared memory", max_bytes));
}

}  // namespace lobatto
