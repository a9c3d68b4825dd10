#include "operators/local_assembler.h"

#include <limits>

#include "kernels/loops/assembly.h"

namespace lobatto {
namespace {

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

/// What unit vectors give there is of no use to anyone.
std::vector<Array<double>> divert_passive_outputs(const SubOperator& part, TermArguments& arguments) {
  std::vector<Array<double>> sinks;
  for (std::size_t i = 0; i < part.outputs.size(); ++i) {
    if (!part.outputs[i].data) continue;
    const auto kept = part.outputs[i].data->get<double>();
    arguments.outputs[i].data = sinks.emplace_back(Array<double>::zeros(kept->device(), kept->size())).data();
  }
  return sinks;
}

}  // namespace

LocalAssembler::LocalAssembler(const Form& form, Usage usage) : trial_(form.trial), test_(form.test) {
  for (const SubOperator& part : form.parts) terms_.emplace_back(test_->backend(), part, usage);
}

Array<double> LocalAssembler::assemble(const NodePattern& pattern) {
  Device& device = test_->device();
  const DevicePattern on_device{{device, pattern.offsets}, {device, pattern.columns}};
  auto values = Array<double>::zeros(device, on_device.columns.size() * test_->components() * trial_->components());
  for (BoundTerm<double>& term : terms_) {
    term.prepare();
    if (term.part().cells->size() > 0) add_term(term, on_device, values);
  }
  return values;
}

void LocalAssembler::add_term(BoundTerm<double>& term, const DevicePattern& pattern, Array<double>& values) {
  Device& device = test_->device();
  const SubOperator& part = term.part();
  const int width = trial_->components();
  TermArguments arguments = term.arguments(nullptr, nullptr, 0);
  std::vector<CellVector> units = cell_vectors(part.inputs, part, *trial_, arguments.inputs);
  const std::vector<CellVector> columns = cell_vectors(part.outputs, part, *test_, arguments.outputs);
  const std::vector<Array<double>> discarded = divert_passive_outputs(part, arguments);
  std::vector<DeviceIncidence> rows;
  rows.reserve(columns.size());
  for (const CellVector& column : columns) rows.emplace_back(device, incidence_of(*column.restriction));

  for (CellVector& unit : units) {
    const int nodes = unit.restriction->cell_nodes;
    for (int entry = 0; entry < nodes * width; ++entry) {
      device.for_each(part.cells->size(), kernels::SetInEveryCell{unit.values.data() + entry, nodes * width, 1});
      term.term().apply(arguments);
      device.for_each(part.cells->size(), kernels::SetInEveryCell{unit.values.data() + entry, nodes * width, 0});
      for (std::size_t i = 0; i < columns.size(); ++i)
        device.for_each(
            rows[i].nodes.size(),
            kernels::AddColumn{rows[i].nodes.data(), rows[i].offsets.data(), rows[i].indices.data(),
                               rows[i].signs.data(), columns[i].values.data(), columns[i].restriction->cell_nodes,
                               test_->components(), unit.restriction->nodes.data() + entry / width, nodes,
                               entry % width, width, unit.restriction->is_oriented, pattern.offsets.data(),
                               pattern.columns.data(), values.data()});
    }
  }
}

}  // namespace lobatto
