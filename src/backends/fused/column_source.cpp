#include "backends/fused/column_source.h"

#include <fmt/ranges.h>

#include "backends/fused/source_text.h"
#include "backends/fused/tensor_source.h"
#include "basis/dense.h"

namespace lobatto {
namespace {

/// The tables of a basis of kernels/fused/line_modes.h.
struct ModeTables {
  std::vector<double> values;
  std::vector<double> derivatives;
  std::vector<double> modes;
  std::vector<double> mode_derivatives;
  std::vector<double> innermost;
};

/// With the points' rows times their `weights`.
ModeTables mode_tables(const Basis& basis, const std::vector<double>& weights) {
  const int p = basis.nodes;
  const int q = basis.points;
  const int even_points = (q + 1) / 2;
  const int even_modes = (p + 1) / 2;
  const auto weighted_rows = [&](const std::vector<double>& matrix, int parity) {
    std::vector<double> rows = folded_matrix(matrix, q, p, parity, false);
    for (int i = 0; i < q * p; ++i) rows[i] *= weights[i / p % even_points];
    return rows;
  };
  ModeTables tables{weighted_rows(basis.values, 1), weighted_rows(basis.derivatives, -1), {}, {}, {}};

  std::vector<dense::Row> modes;
  for (int mode = 0; mode < p; ++mode) {
    const double* row =
        tables.values.data() + std::ptrdiff_t{mode < even_modes ? mode : mode - even_modes + even_points} * p;
    modes.emplace_back(row, row + p);
    tables.modes.insert(tables.modes.end(), row, row + p);
  }
  const std::vector<dense::Row> inverse = dense::inverse(modes);
  const auto append_in_modes = [&](const std::vector<double>& matrix, int row, std::vector<double>& rows) {
    rows.resize(rows.size() + p);
    for (int node = 0; node < p; ++node)
      dense::add_scaled(&rows[rows.size() - p], matrix[row * p + node], inverse[node]);
  };
  for (int row = 0; row < q; ++row) append_in_modes(tables.derivatives, row, tables.mode_derivatives);
  append_in_modes(tables.values, p % 2 == 0 ? even_points - 1 : q - 1, tables.innermost);
  return tables;
}

std::string mode_basis_definition(std::string_view name, const FieldSpec& field, const std::vector<double>& weights,
                                  const std::vector<double>& coordinates) {
  const ModeTables tables = mode_tables(*field.basis, weights);
  std::string definitions;
  std::string functions;
  const auto define = [&](std::string_view table, const std::vector<double>& entries) {
    definitions += table_definition("LOBATTO_TABLE", fmt::format("{}_{}", name, table), entries);
    functions += fmt::format("  static LOBATTO_HD const Real* {1}() {{ return {0}_{1}; }}\n", name, table);
  };
  define("values", without_zeros(tables.values, field.basis->nodes));
  define("derivatives", without_zeros(tables.derivatives, field.basis->nodes));
  define("modes", without_zeros(tables.modes, field.basis->nodes));
  define("mode_derivatives", without_zeros(tables.mode_derivatives, field.basis->nodes));
  define("innermost", without_zeros(tables.innermost, field.basis->nodes));
  define("coordinates", coordinates);
  return definitions + fmt::format(R"(struct {} {{
  static constexpr int nodes = {}, points = {};
  static constexpr bool is_collocated = false, is_modal = false;
  static constexpr Lookup lookup = {};
{}}};
)",
                                   name, field.basis->nodes, field.basis->points, lookup_of(field), functions);
}

std::string list_definition(std::string_view name, const std::vector<int>& places) {
  return fmt::format(R"(LOBATTO_INDEXED_TABLE int {0}_places[] = {{{1}{2}-1}};
struct {0} {{
  static constexpr int size = {3};
  static LOBATTO_HD const int* places() {{ return {0}_places; }}
}};
)",
                     name, fmt::join(places, ", "), places.empty() ? "" : ", ", places.size());
}

}  // namespace

std::string column_kernel_source(const TermSpec& spec, const ColumnLayout& layout, std::string_view team_header) {
  const std::string_view headers[] = {team_header, "kernels/fused/columns.h"};
  std::vector<double> coordinates;
  for (const Point& point : spec.rule.factor.points) coordinates.push_back(point[0]);
  return source_preamble(spec, headers) +
         mode_basis_definition("TrialLine", spec.inputs[0], std::vector(coordinates.size(), 1.0), coordinates) +
         mode_basis_definition("TestLine", spec.outputs[0], spec.rule.factor.weights, coordinates) +
         list_definition("FirstStage", layout.first) + list_definition("SecondStage", layout.second) +
         table_definition("LOBATTO_INDEXED_TABLE", "rule_coordinates", coordinates) +
         table_definition("LOBATTO_INDEXED_TABLE", "rule_weights", spec.rule.factor.weights) +
         fmt::format(R"(struct Form {{
  using Law = TheLaw;
  using Trial = TrialLine;
  using Test = TestLine;
  using First = FirstStage;
  using Second = SecondStage;
  static constexpr bool takes_whole_planes = {};
  static constexpr int node_y_stride = {}, y_stride = {}, array_stride = {};
  static constexpr int mode_stride = {}, component_stride = {}, cell_stride = {};
  static constexpr int cell_data_offset = {}, cell_data_stride = {}, rule_offset = {};
  static LOBATTO_HD const Real* coordinates() {{ return rule_coordinates; }}
  static LOBATTO_HD const Real* weights() {{ return rule_weights; }}
}};
using Kernel = ColumnKernel<Form>;
)",
                     layout.takes_whole_planes, layout.node_y_stride, layout.y_stride, layout.array_stride,
                     layout.mode_stride, layout.component_stride, layout.cell_stride, layout.cell_data_offset,
                     layout.cell_data_stride, layout.rule_offset);
}

}  // namespace lobatto
