#include "backends/fused/point_source.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "backends/basis_matrix.h"
#include "backends/fused/source_text.h"
#include "backends/grouping.h"
#include "basis/series.h"

namespace lobatto {
namespace {

/// Gives a field its table and its scratch, and returns its type.
std::string add_series(const TermSpec& spec, const FieldSpec& field, const FieldType& type, bool is_input,
                       PointKernelSource& source) {
  const Basis& basis = *field.basis;
  const int length = series_length(basis);
  std::string name = fmt::format("Series<{}, {}, {}, {}, {}>", length, basis.cell_nodes(), field.has_gaps,
                                 source.tables.size(), source.spare);
  const std::vector<double> table =
      basis.tensor ? basis.values : basis_matrix(spec.rule, basis, type, is_input).entries;
  source.tables.insert(source.tables.end(), table.begin(), table.end());
  const int run = 16 / bytes_of(spec.precision);
  source.spare += groups_of(basis.cell_points() * (basis.tensor ? type.components : type.width()), run) * run;
  if (!basis.tensor) source.spare_size = std::max(source.spare_size, type.components * basis.nodes);
  source.lines = std::max(source.lines, basis.cell_points() / length);
  if (!is_input) {
    source.output_length = std::max(source.output_length, length);
    source.has_output_slopes = source.has_output_slopes || (basis.tensor && type.directions > 0);
  }
  return name;
}

}  // namespace

PointKernelSource point_kernel_source(const TermSpec& spec, std::string_view crew) {
  PointKernelSource source;
  const auto list = [&](const std::vector<FieldType>& types, const std::vector<FieldSpec>& fields, bool are_inputs) {
    std::string names;
    for (std::size_t i = 0; i < types.size(); ++i) {
      if (i > 0) names += ", ";
      names +=
          types[i].kind == FieldKind::nodal ? add_series(spec, fields[i], types[i], are_inputs, source) : "NoSeries";
    }
    return names;
  };
  const std::string inputs = list(spec.law.inputs, spec.inputs, true);
  const std::string outputs = list(spec.law.outputs, spec.outputs, false);
  const kernels::Cube cube = cube_of(spec.points->shape);
  source.text = source_preamble(spec, std::array{crew}) +
                fmt::format("using Kernel = PointKernel<Real, TheLaw, {}, {}, {}, List<{}>, List<{}>, {}>;\n",
                            cube.dimension, cube.narrows_along_y, cube.narrows_along_z, inputs, outputs, source.spare);
  if (cube.is_tensor()) {
    source.tables.push_back(0);  // an array cannot be empty
    source.text += table_definition("LOBATTO_TABLE", "line_tables", std::exchange(source.tables, {}));
  }
  return source;
}

}  // namespace lobatto
