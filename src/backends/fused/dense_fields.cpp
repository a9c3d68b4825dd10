#include "backends/fused/dense_fields.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "backends/fused/source_text.h"
#include "backends/grouping.h"

namespace lobatto {
namespace {

std::vector<double> rule_table(const Rule& rule) {
  std::vector<double> table = rule.factor.weights;
  for (int direction = 0; direction < rule.dimension; ++direction)
    for (const Point& point : rule.factor.points) table.push_back(point[direction]);
  return table;
}

}  // namespace

double DenseField::entry(int slot, int point, int node) const {
  const Basis& basis = *spec.basis;
  if (node >= basis.nodes || (is_output && point >= basis.points)) return 0;
  const int direction = slot - (type.has_values ? 1 : 0);
  const int place = std::min(point, basis.points - 1) * basis.nodes + node;
  return direction < 0 ? basis.values[place] : basis.derivatives[direction * basis.points * basis.nodes + place];
}

std::vector<DenseField> dense_fields(const TermSpec& spec) {
  std::vector<DenseField> fields;
  for (const bool is_output : {false, true}) {
    const std::vector<FieldType>& types = is_output ? spec.law.outputs : spec.law.inputs;
    for (int i = 0; i < std::ssize(types); ++i) {
      const FieldSpec& field = (is_output ? spec.outputs : spec.inputs)[i];
      const bool is_values = types[i].has_values && types[i].directions == 0;
      fields.push_back({types[i], field, i, is_output, field.basis && is_values && field.basis->is_collocated()});
    }
  }
  return fields;
}

DenseSource dense_form(const TermSpec& spec, const std::string& members,
                       const std::function<void(const DenseField&, std::vector<double>&)>& append_matrix) {
  std::vector<double> tables = rule_table(spec.rule);
  const std::string bases = type_lists(spec, "Bases", [&](const DenseField& field) {
    constexpr std::size_t line = 32;  // each matrix starts a line of the cache
    const std::size_t start = round_up(tables.size(), line);
    tables.resize(start);
    if (field.has_matrix()) append_matrix(field, tables);
    return fmt::format("DenseBasis<{}, {}, {}, {}>", field.nodes(), lookup_of(field.spec), field.is_direct, start);
  });
  return {fmt::format("struct Form {{\n  using Law = TheLaw;\n  static constexpr int points = {};\n{}{}}};\n",
                      spec.rule.size(), bases, members),
          std::move(tables)};
}

std::string type_lists(const TermSpec& spec, const std::string& name,
                       const std::function<std::string(const DenseField&)>& type_for) {
  std::array<std::string, 2> sides;
  for (const DenseField& field : dense_fields(spec))
    sides[field.is_output ? 1 : 0] += (field.index == 0 ? "" : ", ") + type_for(field);
  return fmt::format("  using Input{0} = List<{1}>;\n  using Output{0} = List<{2}>;\n", name, sides[0], sides[1]);
}

}  // namespace lobatto
