#include "operators/cell_differences.h"

namespace lobatto {

Binding CellDifferences::bind(SubOperator& part) {
  const auto room = [&](Index nodes) {
    return std::make_shared<Array<double>>(Array<double>::zeros(dofs_->device(), nodes * dofs_->components()));
  };
  const int count = part.cells->size();
  const int cell_nodes = lagrange_element(part.cells->shape, dofs_->space().degree).size();
  const Cells& cells = sets_.emplace_back(
      Cells{member_nodes(*part.cells, dofs_->space()), cell_nodes, room(Index{count} * cell_nodes), room(count)});
  for (Binding& input : part.inputs)
    if (input.is_active())
      input = {discontinuous_restriction(dofs_->device(), count, cell_nodes), input.basis,
               std::make_shared<StoredData>(dofs_->backend(), cells.differences)};
  return stored(std::make_shared<StoredData>(dofs_->backend(), cells.levels));
}

void CellDifferences::take(std::span<const double> vector) {
  const std::size_t components = dofs_->components();
  // A uniform radial displacement strains the hoop, so it must stay.
  const bool has_hoop = dofs_->are_displacements() && dofs_->space().mesh->is_axisymmetric;
  for (const Cells& cells : sets_) {
    std::vector<double> differences, levels;
    for (std::size_t place = 0; place < cells.nodes.size(); ++place) {
      const double* node = &vector[cells.nodes[place] * components];
      if (place % cells.cell_nodes == 0) levels.insert(levels.end(), node, node + components);
      if (has_hoop) levels[levels.size() - components] = 0;
      for (std::size_t i = 0; i < components; ++i)
        differences.push_back(node[i] - levels[levels.size() - components + i]);
    }
    cells.differences->upload(differences);
    cells.levels->upload(levels);
  }
}

}  // namespace lobatto
