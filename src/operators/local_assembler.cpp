#include "operators/local_assembler.h"

#include <limits>
#include <optional>
#include <utility>

#include "kernels/loops/assembly.h"
#include "operators/sparse/product.h"

namespace lobatto {
namespace {

/// A row for each cell, with an entry for each of its nodes; see kernels::NodesOfCell.
BlockMatrix nodes_of_cells(const Restriction& restriction, int cells, const Dofs& dofs) {
  return build_rows(
      dofs.device(), {cells, dofs.space().count},
      kernels::NodesOfCell{{}, restriction.nodes.data(), restriction.cell_nodes, restriction.is_oriented});
}

/// An active field, moved from the operator's vector to some `copies` of one in which every cell has nodes of its own.
struct CellVector {
  CellVector(const Binding& binding, const Dofs& dofs, int copies, FieldArgument& place)
      : restriction(binding.restriction.get()),
        own_nodes(dofs.device(), restriction->nodes.size()),
        size(own_nodes.size() * dofs.components()),
        values(Array<double>::zeros(dofs.device(), size * copies)),
        argument(&place) {
    dofs.device().for_each(own_nodes.size(), kernels::NumberInOrder{{}, own_nodes.data()});
    place = {values.data(), own_nodes.data(), std::numeric_limits<int>::max()};
  }

  const Restriction* restriction;
  Array<int> own_nodes;
  Index size;  ///< of one copy
  Array<double> values;
  FieldArgument* argument;
};

std::vector<CellVector> cell_vectors(const std::vector<Binding>& bindings, const Dofs& dofs, int copies,
                                     FieldArgument* arguments) {
  std::vector<CellVector> vectors;
  for (std::size_t i = 0; i < bindings.size(); ++i)
    if (bindings[i].is_active()) vectors.emplace_back(bindings[i], dofs, copies, arguments[i]);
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

BlockMatrix LocalAssembler::pattern() {
  test_->backend().prepare();
  const MatrixShape shape{test_->space().count, trial_->space().count, 0, 0};
  std::optional<BlockMatrix> all;
  for (const BoundTerm<double>& term : terms_) {
    const SubOperator& part = term.part();
    const int cells = part.cells->size();
    for (const Binding& output : part.outputs)
      for (const Binding& input : part.inputs) {
        if (cells == 0 || !output.is_active() || !input.is_active()) continue;
        BlockMatrix more = pattern_of_product(transposed(nodes_of_cells(*output.restriction, cells, *test_)),
                                              nodes_of_cells(*input.restriction, cells, *trial_));
        all = all ? sum_of(*all, shape.rows, more, shape) : std::move(more);
      }
  }
  return all ? std::move(*all) : BlockMatrix(shape, Array<Index>::zeros(test_->device(), Index{shape.rows} + 1));
}

void LocalAssembler::assemble(BlockMatrix& matrix) {
  matrix.reset_blocks(test_->components(), trial_->components());
  for (BoundTerm<double>& term : terms_) {
    term.prepare();
    if (term.part().cells->size() > 0) add_term(term, matrix);
  }
}

void LocalAssembler::add_term(BoundTerm<double>& term, BlockMatrix& matrix) {
  Device& device = test_->device();
  const SubOperator& part = term.part();
  const int width = trial_->components(), cells = part.cells->size();
  TermArguments arguments = term.arguments(nullptr, nullptr, 0);
  std::vector<BlockMatrix> cells_of_nodes;  // first, so that the vectors can take the place of its temporaries
  for (const Binding& output : part.outputs)
    if (output.is_active()) cells_of_nodes.push_back(transposed(nodes_of_cells(*output.restriction, cells, *test_)));
  std::vector<CellVector> units = cell_vectors(part.inputs, *trial_, 1, arguments.inputs);
  std::vector<CellVector> columns = cell_vectors(part.outputs, *test_, width, arguments.outputs);
  const std::vector<Array<double>> discarded = divert_passive_outputs(part, arguments);

  for (CellVector& unit : units) {
    const int nodes = unit.restriction->cell_nodes;
    for (int node = 0; node < nodes; ++node) {
      for (int component = 0; component < width; ++component) {
        double* entry = unit.values.data() + Index{node} * width + component;
        for (CellVector& column : columns) column.argument->data = column.values.data() + component * column.size;
        device.for_each(cells, kernels::SetInEveryCell{{}, entry, nodes * width, 1});
        term.term().apply(arguments);
        device.for_each(cells, kernels::SetInEveryCell{{}, entry, nodes * width, 0});
      }
      for (std::size_t i = 0; i < columns.size(); ++i)
        for_each_row(device, matrix.shape.rows,
                     kernels::AddColumns{{},
                                         cells_of_nodes[i].view(),
                                         columns[i].values.data(),
                                         columns[i].size,
                                         columns[i].restriction->cell_nodes,
                                         unit.restriction->nodes.data() + node,
                                         nodes,
                                         unit.restriction->is_oriented,
                                         matrix.writable()});
    }
  }
}

}  // namespace lobatto
