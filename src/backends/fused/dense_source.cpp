#include "backends/fused/dense_source.h"

#include <fmt/core.h>

#include "backends/fused/source_text.h"

namespace lobatto {
namespace {

/// For each `panel` of the points of an input, or of the nodes of an output: [the other kind][slot][panel].
void append_panels(const DenseField& field, int panel, std::vector<double>& tables) {
  const int points = field.spec.basis->points;
  for (int first = 0; first < (field.is_output ? field.nodes() : points); first += panel)
    for (int other = 0; other < (field.is_output ? points : field.nodes()); ++other)
      for (int slot = 0; slot < field.type.slots(); ++slot)
        for (int own = first; own < first + panel; ++own)
          tables.push_back(field.is_output ? field.entry(slot, other, own) : field.entry(slot, own, other));
}

}  // namespace

DenseSource dense_kernel_source(const TermSpec& spec, const DenseLayout& layout, std::string_view team_header) {
  const std::string offsets = type_lists(spec, "Offsets", [&](const DenseField& field) {
    const DensePlace& place = (field.is_output ? layout.outputs : layout.inputs)[field.index];
    return fmt::format("DensePlace<{}, {}, {}>", place.first_row, place.first_point_row, place.thread_nodes);
  });
  const std::string sizes =
      fmt::format("  static constexpr int thread_cells = {}, thread_points = {}, tile_points = {}, row_stride = {};\n",
                  layout.thread_cells, layout.thread_points, layout.tile_points, layout.row_stride);
  DenseSource source = dense_form(spec, offsets + sizes, [&](const DenseField& field, std::vector<double>& tables) {
    const int own = field.is_output ? layout.outputs[field.index].thread_nodes : layout.thread_points;
    const int all = field.is_output ? round_up(field.nodes(), own) : layout.tile_points;
    append_panels(field, layout.is_gpu ? all : own, tables);
  });
  const std::string_view headers[] = {team_header, "kernels/fused/dense.h"};
  source.text = source_preamble(spec, headers) + source.text + "using Kernel = DenseKernel<Form>;\n";
  return source;
}

}  // namespace lobatto
