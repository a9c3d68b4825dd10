#include "operators/assembly.h"

#include <algorithm>
#include <limits>

#include "kernels/loops/assembly.h"

namespace lobatto {
namespace {

/// One active output's coupling to one active input.
struct Coupling {
  Incidence rows;
  int test_nodes;
  std::vector<int> columns;
  int trial_nodes;
  std::size_t next = 0;  ///< of rows.nodes
};

NodePattern pattern_of(const Form& form) {
  std::vector<Coupling> couplings;
  for (const SubOperator& part : form.parts)
    for (const Binding& output : part.outputs)
      for (const Binding& input : part.inputs)
        if (output.is_active() && input.is_active())
          couplings.push_back({incidence_of(output.restriction->nodes.download()), output.restriction->cell_nodes,
                               input.restriction->nodes.download(), input.restriction->cell_nodes});

  NodePattern pattern;
  std::vector<int> last_row(form.trial->space().count, -1);
  for (int row = 0; row < form.test->space().count; ++row) {
    for (Coupling& coupling : couplings) {
      const Incidence& rows = coupling.rows;
      if (coupling.next == rows.nodes.size() || rows.nodes[coupling.next] != row) continue;
      for (int k = rows.offsets[coupling.next]; k < rows.offsets[coupling.next + 1]; ++k) {
        const int* columns = &coupling.columns[Index{rows.places[k] / coupling.test_nodes} * coupling.trial_nodes];
        for (int j = 0; j < coupling.trial_nodes; ++j)
          if (columns[j] >= 0 && std::exchange(last_row[columns[j]], row) != row) pattern.columns.push_back(columns[j]);
      }
      ++coupling.next;
    }
    std::sort(pattern.columns.begin() + pattern.offsets.back(), pattern.columns.end());
    pattern.offsets.push_back(std::ssize(pattern.columns));
  }
  return pattern;
}

/// An active field, moved from the operator's vector to one in which every cell has nodes of its own.
struct CellVector {
  CellVector(const Binding& binding, const SubOperator& part, const Dofs& dofs, FieldArgument& argument)
      : restriction(binding.restriction.get()),
        own_nodes(discontinuous_restriction(dofs.device(), part.cells->size(), restriction->cell_nodes)),
        values(Array<double>::zeros(dofs.device(), restriction->nodes.size() * dofs.components())) {
    argument = {values.data(), own_nodes->nodes.data(), std::numeric_limits<int>::max()};
  }

  const Restriction* restriction;
  std::shared_ptr<const Restriction> own_nodes;
  Array<double> values;
};

std::vector<CellVector> cell_vectors(const std::vector<Binding>& bindings, const SubOperator& part, const Dofs& dofs,
                                     FieldArgument* arguments) {
  std::vector<CellVector> vectors;
  for (std::size_t i = 0; i < bindings.size(); ++i)
    if (bindings[i].is_active()) vectors.emplace_back(bindings[i], part, dofs, arguments[i]);
  return vectors;
}

}  // namespace

Assembler::Assembler(const Form& form, Usage usage) : trial_(form.trial), test_(form.test) {
  for (const SubOperator& part : form.parts) terms_.emplace_back(test_->backend(), part, usage);
  pattern_ = pattern_of(form);
  row_offsets_ = Array<Index>(test_->device(), pattern_.offsets);
  row_columns_ = Array<int>(test_->device(), pattern_.columns);
}

SparseRows Assembler::assemble(double factor) {
  auto values = Array<double>::zeros(test_->device(), row_columns_.size() * test_->components() * trial_->components());
  for (BoundTerm<double>& term : terms_) {
    term.prepare();
    if (term.part().cells->size() > 0) add_term(term, values);
  }
  const std::vector<double> local = std::exchange(values, {}).download();
  return distribute_rows(pattern_, local, factor, *trial_, *test_);
}

void Assembler::add_term(BoundTerm<double>& term, Array<double>& values) {
  Device& device = test_->device();
  const SubOperator& part = term.part();
  const int width = trial_->components();
  TermArguments arguments = term.arguments(nullptr, nullptr, 0);
  std::vector<CellVector> units = cell_vectors(part.inputs, part, *trial_, arguments.inputs);
  const std::vector<CellVector> columns = cell_vectors(part.outputs, part, *test_, arguments.outputs);
  std::vector<DeviceIncidence> rows;
  rows.reserve(columns.size());
  for (const CellVector& column : columns)
    rows.emplace_back(device, incidence_of(column.restriction->nodes.download()));

  for (CellVector& unit : units) {
    const int nodes = unit.restriction->cell_nodes;
    for (int entry = 0; entry < nodes * width; ++entry) {
      device.for_each(part.cells->size(), kernels::SetInEveryCell{unit.values.data() + entry, nodes * width, 1});
      term.term().apply(arguments);
      device.for_each(part.cells->size(), kernels::SetInEveryCell{unit.values.data() + entry, nodes * width, 0});
      for (std::size_t i = 0; i < columns.size(); ++i)
        device.for_each(
            rows[i].nodes.size(),
            kernels::AddColumn{rows[i].nodes.data(), rows[i].offsets.data(), rows[i].places.data(),
                               columns[i].values.data(), columns[i].restriction->cell_nodes, test_->components(),
                               unit.restriction->nodes.data() + entry / width, nodes, entry % width, width,
                               row_offsets_.data(), row_columns_.data(), values.data()});
    }
  }
}

}  // namespace lobatto
