#include "backends/fused/tensor_source.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "backends/fused/source_text.h"
#include "kernels/line.h"

namespace lobatto {
namespace {

/// Defines each distinct basis once, so that fields share their tables.
class BasisDefinitions {
 public:
  std::string list_of(const std::vector<FieldSpec>& fields) {
    std::string names;
    for (const FieldSpec& field : fields) names += (names.empty() ? "" : ", ") + name_of(field);
    return "List<" + names + ">";
  }
  const std::string& text() const { return text_; }

 private:
  std::string name_of(const FieldSpec& field) {
    if (!field.basis) return "void";
    if (field.basis->tensor) return name_of(*field.basis, lookup_of(field));
    const EdgeLines* lines = field.basis->edge_lines.get();
    if (!lines || field.has_gaps) throw KernelFailure("its basis is no product of lines");
    const std::string closed = name_of(lines->closed, "Lookup::flips");
    return fmt::format("EdgeBasis<{}, {}, {}, {}>", closed, name_of(lines->open, "Lookup::flips"), lines->has_values,
                       lines->has_curl);
  }

  std::string name_of(const Basis& basis, const char* lookup) {
    const auto same = [&](const Basis* other) {
      return other->values == basis.values && other->derivatives == basis.derivatives;
    };
    const auto number = std::find_if(known_.begin(), known_.end(), same) - known_.begin();
    if (number == std::ssize(known_)) define(basis);
    return fmt::format("Basis{}<{}>", number, lookup);
  }

  void define(const Basis& basis) {
    const std::size_t number = known_.size();
    known_.push_back(&basis);
    text_ += table_definition(
        "LOBATTO_TABLE", fmt::format("values{}", number),
        without_zeros(folded_matrix(basis.values, basis.points, basis.nodes, 1, basis.modal), basis.nodes));
    text_ += table_definition(
        "LOBATTO_TABLE", fmt::format("derivatives{}", number),
        without_zeros(folded_matrix(basis.derivatives, basis.points, basis.nodes, -1, basis.modal), basis.nodes));
    text_ += fmt::format(R"(template <Lookup entries> struct Basis{0} {{
  static constexpr int nodes = {1}, points = {2};
  static constexpr bool is_collocated = {3}, is_modal = {4};
  static constexpr Lookup lookup = entries;
  static LOBATTO_HD const Real* values() {{ return values{0}; }}
  static LOBATTO_HD const Real* derivatives() {{ return derivatives{0}; }}
}};
)",
                         number, basis.nodes, basis.points, basis.is_collocated(), basis.modal);
  }

  std::vector<const Basis*> known_;
  std::string text_;
};

}  // namespace

std::vector<double> folded_matrix(const std::vector<double>& matrix, int rows, int columns, int parity, bool modal) {
  const auto mirrored = [&](double entry, double image) { return std::abs(entry - parity * image) < 1e-9; };
  if (!modal && !std::equal(matrix.begin(), matrix.end(), matrix.rbegin(), mirrored))
    throw KernelFailure("its nodes or points are not symmetric about the middle of the cell");

  std::vector<double> result(matrix.size());
  const int row_sums = (rows + 1) / 2;
  const int column_sums = (columns + 1) / 2;
  for (int row = 0; row < rows; ++row)
    for (int column = 0; column < columns; ++column) {
      const bool is_sum = column < column_sums;
      if (((row < row_sums) == is_sum) != (parity > 0)) continue;
      const double* entries = &matrix[static_cast<std::size_t>(modal ? row : row % row_sums) * columns];
      const int left = column % column_sums;
      const int right = columns - 1 - left;
      result[row * columns + column] =
          left == right ? entries[left] : (entries[left] + (is_sum ? 1 : -1) * entries[right]) / 2;
    }
  return result;
}

std::vector<double> without_zeros(const std::vector<double>& folded, int columns) {
  const int rows = static_cast<int>(folded.size()) / columns;
  std::vector<double> kept(kernels::folded_index(rows, 0, columns));
  for (int i = 0; i < rows * columns; ++i) kept[kernels::folded_index(i / columns, i % columns, columns)] += folded[i];
  return kept;
}

std::string tensor_kernel_source(const TermSpec& spec, const TensorLayout& layout, std::string_view team_header,
                                 LineSharing sharing) {
  const bool separates_components = sharing == LineSharing::by_components;
  const std::string_view headers[] = {team_header, "kernels/fused/tensor.h"};
  std::vector<double> coordinates;
  for (const Point& point : spec.rule.factor.points) coordinates.push_back(point[0]);
  BasisDefinitions bases;
  const std::string inputs = bases.list_of(spec.inputs);
  const std::string outputs = bases.list_of(spec.outputs);
  return source_preamble(spec, headers) + bases.text() +
         table_definition("LOBATTO_INDEXED_TABLE", "rule_coordinates", coordinates) +
         table_definition("LOBATTO_INDEXED_TABLE", "rule_weights", spec.rule.factor.weights) +
         fmt::format(R"(struct Form {{
  using Law = TheLaw;
  using PassLaw = TheLaw{};
  static constexpr int passes = {};
  static constexpr bool halves_lines = {};
  using InputBases = {};
  using OutputBases = {};
  static constexpr int dim = {}, points = {};
  static constexpr int x_stride = {}, y_stride = {}, z_stride = {}, array_stride = {}, cell_stride = {};
  static constexpr int cell_data_offset = {}, cell_data_stride = {}, rule_offset = {};
  static LOBATTO_HD const Real* coordinates() {{ return rule_coordinates; }}
  static LOBATTO_HD const Real* weights() {{ return rule_weights; }}
}};
using Kernel = TensorKernel<Form>;
)",
                     separates_components ? "::OneComponent" : "",
                     separates_components ? spec.law.inputs[0].components : 1, sharing == LineSharing::in_halves,
                     inputs, outputs, spec.rule.dimension, coordinates.size(), layout.x_stride, layout.y_stride,
                     layout.z_stride, layout.array_stride, layout.cell_stride, layout.cell_data_offset,
                     layout.cell_data_stride, layout.rule_offset);
}

}  // namespace lobatto
