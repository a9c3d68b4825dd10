#include "operators/diagonal.h"

#include <algorithm>
#include <functional>
#include <stdexcept>
#include <utility>

#include "basis/nedelec.h"
#include "basis/series.h"
#include "kernels/loops/assembly.h"
#include "operators/linked_form.h"
#include "operators/node_coupling.h"
#include "operators/vector_updates.h"
#include "space/edge_space.h"

namespace lobatto {
namespace {

/// A basis's tables by number: 0 for the values, 1 + d for the derivatives along d.
using TablePair = std::pair<int, int>;

/// The basis whose tables are these products of `basis`'s, entry by entry.
std::shared_ptr<const Basis> products(const Basis& basis, TablePair values, const std::vector<TablePair>& derivatives) {
  const auto table = [&](int number) {
    return number == 0 ? basis.values.data() : &basis.derivatives[(number - 1) * basis.values.size()];
  };
  const auto append = [&](TablePair pair, std::vector<double>& tables) {
    std::transform(table(pair.first), table(pair.first) + basis.values.size(), table(pair.second),
                   std::back_inserter(tables), std::multiplies<>());
  };
  Basis result{basis.dimension, basis.tensor, basis.nodes, basis.points, {}, {}};
  append(values, result.values);
  for (const TablePair& pair : derivatives) append(pair, result.derivatives);
  return std::make_shared<const Basis>(std::move(result));
}

/// The bases of the outputs of DiagonalOf (kernels/laws/diagonal.h): squares, crosses and mixed.
std::vector<std::shared_ptr<const Basis>> diagonal_bases(const Basis& basis, const FieldType& field) {
  std::vector<TablePair> squares;
  std::vector<TablePair> crosses;
  std::vector<TablePair> mixed;
  for (int d = 0; d < (basis.tensor ? 1 : std::max(basis.dimension, field.directions)); ++d) {
    squares.emplace_back(1 + d, 1 + d);
    mixed.emplace_back(0, 1 + d);
    const bool names_others = !basis.tensor && basis.dimension == 3;
    const int first = 1 + d / 3 * 3;
    crosses.push_back(names_others ? TablePair(first + (d + 1) % 3, first + (d + 2) % 3) : TablePair(0, 0));
  }
  std::vector<std::shared_ptr<const Basis>> bases;
  bases.push_back(products(basis, {0, 0}, squares));
  if (field.directions > 1) bases.push_back(products(basis, basis.tensor ? TablePair(0, 1) : TablePair(1, 2), crosses));
  if (field.directions > 0 && field.has_values) bases.push_back(products(basis, {0, 0}, mixed));
  return bases;
}

/// As a cell does that spans a period. Entries off its own matrix's diagonal then land on the operator's. Collective.
bool repeats_nodes(const Restriction& restriction, const Mesh& mesh) {
  std::vector<int> nodes = mesh.periodic.empty() ? std::vector<int>() : restriction.nodes.download();
  bool repeats = false;
  for (auto cell = nodes.begin(); cell != nodes.end() && !repeats; cell += restriction.cell_nodes) {
    const auto end = cell + restriction.cell_nodes;
    std::sort(cell, end);
    repeats = std::adjacent_find(std::lower_bound(cell, end, 0), end) != end;
  }
  return mesh.communicator.any(repeats);
}

/// An edge field with each node's own function, but for its sign, in the basis: what a diagonal sums over.
Binding without_orientation(const Binding& field, const NedelecElement& element) {
  const int width = static_cast<int>(element.segments().size());
  const Basis& given = *field.basis;
  Basis basis{3, false, width, given.points, std::vector<double>(static_cast<std::size_t>(given.points) * width), {}};
  for (auto row = given.derivatives.begin(); row != given.derivatives.end(); row += element.size()) {
    basis.derivatives.insert(basis.derivatives.end(), row, row + element.size());
    for (const int pair : element.pairs()) basis.derivatives.push_back(row[pair] + row[pair + 1]);
  }
  const Array<int>& entries = field.restriction->nodes;
  Array<int> nodes(entries.device(), function_nodes(element, entries.download()));
  return {std::make_shared<const Restriction>(Restriction{
              .nodes = std::move(nodes), .cell_nodes = width, .has_gaps = true, .reaches_inner_nodes = true}),
          std::make_shared<const Basis>(std::move(basis))};
}

/// A part on an edge space, with each node's own function in its basis. It has the same diagonal.
SubOperator on_unsigned_functions(SubOperator part, int degree) {
  const Binding field = part.outputs[0];
  if (part.diagonal && field.restriction->is_oriented && field.restriction == part.inputs[0].restriction &&
      field.basis == part.inputs[0].basis)
    part.inputs[0] = part.outputs[0] = without_orientation(field, nedelec_element(part.cells->shape, degree));
  return part;
}

/// Collective.
bool has_diagonal_law(const SubOperator& part) {
  if (!part.diagonal || !part.block_diagonal) return false;
  const Binding& input = part.inputs[0];
  const Binding& output = part.outputs[0];
  return input.restriction == output.restriction && input.basis == output.basis &&
         std::none_of(part.inputs.begin() + 1, part.inputs.end(), std::mem_fn(&Binding::is_active)) &&
         !repeats_nodes(*output.restriction, *part.cells->mesh);
}

SubOperator diagonal_of(const SubOperator& part, bool blocks) {
  SubOperator sum = part;
  sum.name = "the diagonal of " + part.name;
  sum.law = blocks ? *part.block_diagonal : *part.diagonal;
  sum.inputs.erase(sum.inputs.begin());
  sum.outputs.clear();
  sum.first_pass = nullptr;
  sum.inputs.resize(sum.law.inputs.size());  // without the last fields, which that pass fills
  const Basis& basis = *part.outputs[0].basis;
  for (auto& product : diagonal_bases(part.points ? samples_for_products(basis) : basis, part.law.outputs[0]))
    sum.outputs.push_back({part.outputs[0].restriction, part.points ? series_through(*product) : std::move(product)});
  return sum;
}

}  // namespace

Diagonal::Diagonal(const Form& form, Kind kind) : components_(form.test->components()), kind_(kind) {
  const Dofs& dofs = *form.test;
  if (!form.trial || &form.trial->space() != &dofs.space() || form.trial->components() != components_)
    throw std::logic_error("only a square form has a diagonal");
  if (is_linked(form)) {
    links_ = dofs.links();
    coupling_ = form.coupling;
    for (const auto& [jump, parts] : split_by_jump(form)) {
      jumps_.push_back(jump);
      of_jumps_.emplace_back(parts, kind);
    }
    return;
  }
  const bool blocks = kind == Kind::point_blocks;
  Form sums{nullptr, form.test, {}};
  sums.linking = Linking::none;
  if (blocks) sums.test = std::make_shared<Dofs>(dofs.backend(), dofs.shared_space(), components_ * components_);
  Form others{form.trial, form.test, {}};
  for (const SubOperator& part : form.parts) {
    if (const SubOperator plain = on_unsigned_functions(part, dofs.space().degree); has_diagonal_law(plain)) {
      sums.parts.push_back(diagonal_of(plain, blocks));
    } else {
      others.parts.push_back(part);
    }
  }
  sum_.emplace(sums, Usage::once);
  if (!others.parts.empty()) by_columns_.emplace(others, Usage::repeated);
}

Array<double> Diagonal::assemble() {
  if (!of_jumps_.empty()) return assemble_linked();
  Dofs& dofs = sum_->test();
  Array<double> diagonal(dofs.device(), dofs.size());
  sum_->apply_to_all_rows({}, diagonal);
  if (!by_columns_) return diagonal;

  Array<double> rest = assemble_by_columns();
  dofs.halo().begin(rest.data());
  dofs.halo().finish(rest.data());
  add_multiple(diagonal, 1, rest);
  return diagonal;
}

Array<double> Diagonal::assemble_linked() {
  const bool has_blocks = kind_ == Kind::point_blocks;
  Array<double> sum = of_jumps_.front().assemble();
  for (std::size_t i = 1; i < jumps_.size(); ++i) {
    Array<double> of_jump = of_jumps_[i].assemble();
    jumps_[i]->transform_diagonal(-1, has_blocks, of_jump);
    add_multiple(sum, 1, of_jump);
  }
  if (coupling_) add_multiple(sum, 1, coupling_->diagonal(has_blocks));
  if (links_) links_->resolved->transform_diagonal(1, has_blocks, sum);
  return sum;
}

Array<double> Diagonal::assemble_by_columns() {
  const Dofs& dofs = sum_->test();
  const int nodes = dofs.space().count;
  BlockMatrix matrix = build_rows(dofs.device(), {nodes, nodes, 0, 0}, kernels::DiagonalPattern{});
  by_columns_->assemble(matrix);
  Array<double> blocks = std::move(matrix.values);
  if (blocks.size() == dofs.size()) return blocks;
  Array<double> entries(dofs.device(), dofs.size());
  dofs.device().for_each(entries.size(), kernels::DiagonalOfBlocks{{}, entries.data(), blocks.data(), components_});
  return entries;
}

}  // namespace lobatto
