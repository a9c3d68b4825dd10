#include "model/forms/patch.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/large_vector.h"
#include "expression/features/temperature_line.h"
#include "model/forms/cell_classes.h"
#include "model/forms/device_field.h"
#include "operators/cached_data.h"
#include "space/set_up_cache.h"

namespace lobatto {
namespace {

bool pushes(const kernels::Instruction& instruction, kernels::Variable variable) {
  return instruction.operation == kernels::Operation::push_variable && instruction.argument == variable;
}

std::shared_ptr<const Restriction> restriction_of_geometry(Device& device, const CellSet& set, int nodes) {
  const int count = set.size();
  const auto make = [&] { return discontinuous_restriction(device, count, nodes); };
  if (!SetUpCache::keeps_everything(*set.mesh)) return make();
  return *cached(*set.mesh, CacheKey("discontinuous restriction", count, nodes), SetUpCache::Making::alone, make);
}

}  // namespace

DeviceExpressions::DeviceExpressions(Device& device, const std::vector<std::vector<Expression>>& rows, int columns)
    : columns_(columns) {
  std::vector<kernels::Instruction> code;
  std::vector<kernels::TableEntry> entries(rows.size() * columns);
  for (std::size_t row = 0; row < rows.size(); ++row)
    for (std::size_t column = 0; column < rows[row].size(); ++column) {
      const std::optional<TemperatureLine> line = line_of(rows[row][column]);
      const auto [value, slope, origin] = line.value_or(TemperatureLine());
      entries[row * columns + column] = {static_cast<int>(code.size()), line.has_value(), value, slope, origin};
      const std::vector<kernels::Instruction> own = rows[row][column].code_among(fields_);
      code.insert(code.end(), own.begin(), own.end());
    }
  code_ = Array<kernels::Instruction>(device, code);
  entries_ = Array<kernels::TableEntry>(device, entries);
  given_ = host_code_ = std::move(code);
  host_entries_ = std::move(entries);
}

bool DeviceExpressions::depends_on(kernels::Variable variable) const {
  return std::any_of(given_.begin(), given_.end(), [&](const auto& one) { return pushes(one, variable); });
}

void DeviceExpressions::substitute(kernels::Variable variable, double value) const {
  if (!depends_on(variable)) return;
  for (std::size_t i = 0; i < given_.size(); ++i)
    if (pushes(given_[i], variable)) host_code_[i] = {kernels::Operation::push_number, 0, value};
  code_.upload(host_code_);
}

void DeviceExpressions::set_variable(kernels::Variable variable, double value) {
  substitute(variable, value);
  if (variable != kernels::variable_temperature || !depends_on(variable)) return;
  for (kernels::TableEntry& entry : host_entries_) entry.is_line = entry.is_line && entry.slope == 0;
  entries_.upload(host_entries_);
}

void DeviceExpressions::set_variable(kernels::Variable variable, double value, int column) {
  if (!depends_on(variable)) return;
  for (std::size_t entry = column; entry < host_entries_.size(); entry += columns_)
    for (int i = host_entries_[entry].start; given_[i].operation > kernels::Operation::finish; ++i)
      if (pushes(given_[i], variable)) host_code_[i].number = value;
  code_.upload(host_code_);
}

void DeviceExpressions::set_constant(int column, double value) {
  for (std::size_t i = column; i < host_entries_.size(); i += columns_) host_entries_[i].value = value;
  entries_.upload(host_entries_);
}

Patch::Patch(Backend& backend, CellSet cells, std::shared_ptr<const DeviceExpressions> expressions,
             const std::vector<int>* row_of_cell)
    : Patch(backend, std::make_shared<const CellSet>(std::move(cells)), std::move(expressions)) {
  const std::size_t nodes = lagrange_element(cells_->shape, cells_->cell_block().order).size();
  geometry_nodes_ = restriction_of_geometry(backend.device(), *cells_, static_cast<int>(nodes));
  geometry_ = cached_data_from_host(backend, {"geometry nodes", cells_}, [set = cells_, nodes] {
    std::vector<double> relative = unfilled_vector<double>(3 * nodes * set->size());
    for_each_index(set->size(), 1024, [&](std::int64_t member) {
      const std::span<const Point> points = set->cell_block().coordinates_of(set->cells[member]);
      const std::vector<int>& own = member_closure(*set, set->cell_block().order, static_cast<int>(member));
      double* next = &relative[3 * nodes * member];
      for (const int node : own)
        for (int d = 0; d < 3; ++d) *next++ = points[node][d] - points[own[0]][d];
    });
    return relative;
  });
  cell_data_ = cached_data_from_host(backend, {"origins", cells_, row_of_cell}, [set = cells_, row_of_cell] {
    std::vector<double> data = unfilled_vector<double>(4 * set->cells.size());
    for_each_index(set->size(), 4096, [&](std::int64_t member) {
      std::copy_n(member_origin(*set, static_cast<int>(member)).begin(), 3, &data[4 * member]);
      data[4 * member + 3] = row_of_cell ? (*row_of_cell)[set->cells[member]] : 0;
    });
    return data;
  });
}

Patch Patch::of_affine_cells(Backend& backend, CellSet cells, std::shared_ptr<const DeviceExpressions> expressions,
                             const std::vector<int>& row_of_cell) {
  Patch patch(backend, std::make_shared<const CellSet>(std::move(cells)), std::move(expressions));
  const auto append_metric = [set = patch.cells_](int cell, std::vector<double>& data) {
    const std::size_t first = data.size();
    append_affine_data(set->cell_block(), cell, {{1, 0, 0, 1, 0, 1}, 1}, true, data);
    const int dimension = dimension_of(set->shape);
    double trace = 0;
    for (int d = 0; d < dimension; ++d) trace += data[first + kernels::symmetric_index(dimension, d, d)];
    const double measure = data.back();
    data.pop_back();
    for (std::size_t i = first; i < data.size(); ++i) data[i] /= trace;
    return std::pair{trace, measure};
  };
  patch.geometry_ =
      data_from_host(backend, [set = patch.cells_, append_metric] { return data_of_cells(*set, append_metric); });
  patch.cell_data_ = data_from_host(backend, [set = patch.cells_, append_metric, &row_of_cell] {
    return data_of_cells(*set, [&](int cell, std::vector<double>& data) {
      const std::size_t first = data.size();
      const auto [trace, measure] = append_metric(cell, data);
      data.resize(first);
      data.insert(data.end(), {trace, measure, static_cast<double>(row_of_cell[cell])});
    });
  });
  return patch;
}

kernels::ExpressionTable Patch::table() const {
  kernels::ExpressionTable table = expressions_->table();
  table.is_axisymmetric = cells_->mesh->is_axisymmetric;
  return table;
}

SubOperator Patch::bind(std::string name, const Rule& rule, LawHandle law) const {
  const Binding geometry{
      geometry_nodes_,
      is_affine() ? nullptr : make_basis(lagrange_element(cells_->shape, cells_->cell_block().order), rule), geometry_};
  SubOperator part{std::move(name), cells_, rule, std::move(law), {geometry, stored(cell_data_), Binding{}}, {}};
  part.law_memory = expressions_;
  for (const GivenFields* fields : {&expressions_->given_fields(), &more_fields_})
    for (const auto& field : *fields)
      part.given_fields.push_back(dynamic_cast<const DeviceField&>(*field->values).at_points(*backend_, cells_, rule));
  return part;
}

std::string term_name(const std::string& what, const Patch& patch, const Dofs& dofs) {
  return fmt::format("{} on {}, degree {}", what, name_of(patch.cells()->shape), dofs.space().degree);
}

}  // namespace lobatto
