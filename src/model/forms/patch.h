#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "expression/expression.h"
#include "kernels/laws/coefficients.h"
#include "operators/form.h"

namespace lobatto {

/// Expressions in a device's memory, for the laws of kernels/laws/coefficients.h. Rows may differ in length.
class DeviceExpressions {
 public:
  DeviceExpressions(Device& device, const std::vector<std::vector<Expression>>& rows, int columns);

  kernels::ExpressionTable table() const { return {code_.data(), entries_.data(), columns_}; }

  /// Those that the expressions name, in the order of their numbers in the table's code.
  const GivenFields& given_fields() const { return fields_; }

  bool depends_on(kernels::Variable variable) const;
  /// Terms see the change when they next run. A variable that is never set is 0, unless the law supplies it.
  void set_variable(kernels::Variable variable, double value);
  /// The same for t. It is no part of the expressions, so all who share them may set it.
  void set_time(double time) const { substitute(kernels::variable_time, time); }
  /// Overrides the variable in one column, which every row must have. Call it after setting the variable everywhere.
  void set_variable(kernels::Variable variable, double value, int column);
  /// Replaces the value of a column that is constant in every row.
  void set_constant(int column, double value);

 private:
  void substitute(kernels::Variable variable, double value) const;

  std::vector<kernels::Instruction> given_;
  /// `given_`, with the values that have been set in place of variables.
  mutable std::vector<kernels::Instruction> host_code_;
  std::vector<kernels::TableEntry> host_entries_;
  mutable Array<kernels::Instruction> code_;
  Array<kernels::TableEntry> entries_;
  int columns_;
  GivenFields fields_;
};

/// A set of cells or faces, with the expressions that apply on it. With a quadrature rule, this is all that the laws of
/// kernels/laws/coefficients.h need.
class Patch {
 public:
  /// `row_of_cell` gives each cell of the block its row of expressions, and must outlive this object. Without it all
  /// members use row 0.
  Patch(Backend& backend, CellSet cells, std::shared_ptr<const DeviceExpressions> expressions,
        const std::vector<int>* row_of_cell = nullptr);

  /// For the laws of kernels/laws/affine_heat.h, which read a metric and two sizes for each cell in place of positions.
  static Patch of_affine_cells(Backend& backend, CellSet cells, std::shared_ptr<const DeviceExpressions> expressions,
                               const std::vector<int>& row_of_cell);
  bool is_affine() const { return !geometry_nodes_; }
  /// The metrics of such a patch.
  Binding metrics() const { return stored(geometry_); }

  /// The same cells, which share their data on the device, with other expressions.
  Patch with(std::shared_ptr<const DeviceExpressions> expressions) const {
    Patch other = *this;
    other.expressions_ = std::move(expressions);
    return other;
  }

  /// For a law with a second table, which is `other`'s. The given fields of that table follow this patch's own.
  void also_read_fields_of(const Patch& other) { more_fields_ = other.expressions_->given_fields(); }

  bool changes_in_time() const { return expressions_->depends_on(kernels::variable_time); }
  /// For all patches that share its expressions.
  void set_time(double time) const { expressions_->set_time(time); }

  Backend& backend() const { return *backend_; }
  const std::shared_ptr<const CellSet>& cells() const { return cells_; }
  int dimension() const { return dimension_of(cells_->shape); }

  /// A sub-operator that evaluates such a law on the patch. The caller binds its outputs.
  template <class Law>
  SubOperator evaluating(const std::string& name, const Rule& rule, double scale) const {
    return bind(name, rule, handle_of(Law{{table(), scale}}));
  }

  /// For a law with more parameters than evaluating() passes: make the law from table(), then bind() it.
  kernels::ExpressionTable table() const;
  SubOperator bind(std::string name, const Rule& rule, LawHandle law) const;

 private:
  Patch(Backend& backend, std::shared_ptr<const CellSet> cells, std::shared_ptr<const DeviceExpressions> expressions)
      : backend_(&backend), cells_(std::move(cells)), expressions_(std::move(expressions)) {}

  Backend* backend_;
  std::shared_ptr<const CellSet> cells_;
  std::shared_ptr<const DeviceExpressions> expressions_;
  GivenFields more_fields_;
  std::shared_ptr<const Restriction> geometry_nodes_;
  std::shared_ptr<StoredData> geometry_, cell_data_;  ///< the law's first two inputs
};

/// Such as "convection on quad, degree 4".
std::string term_name(const std::string& what, const Patch& patch, const Dofs& dofs);

/// Calls `work` with kernels::Int<dimension>, for a dimension from `lowest` to 3.
template <int lowest, class Work>
auto with_dimension(int dimension, const Work& work) {
  if constexpr (lowest < 3)
    if (dimension > lowest) return with_dimension<lowest + 1>(dimension, work);
  return work(kernels::Int<lowest>{});
}

}  // namespace lobatto
