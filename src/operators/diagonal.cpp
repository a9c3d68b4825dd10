#include "operators/diagonal.h"

#include <algorithm>
#include <functional>
#include <stdexcept>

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
  for (int d = 0; d < (basis.tensor ? 1 : basis.dimension); ++d) {
    squares.emplace_back(1 + d, 1 + d);
    mixed.emplace_back(0, 1 + d);
    const bool names_others = !basis.tensor && basis.dimension == 3;
    crosses.push_back(names_others ? TablePair(1 + (d + 1) % 3, 1 + (d + 2) % 3) : TablePair(0, 0));
  }
  std::vector bases{products(basis, {0, 0}, squares)};
  if (field.directions > 1) bases.push_back(products(basis, basis.tensor ? TablePair(0, 1) : TablePair(1, 2), crosses));
  if (field.directions > 0 && field.has_values) bases.push_back(products(basis, {0, 0}, mixed));
  return bases;
}

Form diagonal_form(const Form& form, Diagonal::Kind kind) {
  const Dofs& dofs = *form.test;
  const bool blocks = kind == Diagonal::Kind::point_blocks;
  Form result{nullptr, form.test, {}};
  if (blocks)
    result.test = std::make_shared<Dofs>(dofs.backend(), dofs.shared_space(), dofs.components() * dofs.components());
  for (const SubOperator& part : form.parts) {
    if (!part.diagonal || !part.block_diagonal)
      throw std::logic_error(part.name + " has no linear law, and so no diagonal");
    SubOperator& sum = result.parts.emplace_back(part);
    sum.name = "the diagonal of " + part.name;
    sum.law = blocks ? *part.block_diagonal : *part.diagonal;
    sum.inputs.erase(sum.inputs.begin());
    sum.outputs.clear();
    for (auto& basis : diagonal_bases(*part.outputs[0].basis, part.law.outputs[0]))
      sum.outputs.push_back({part.outputs[0].restriction, std::move(basis)});
  }
  return result;
}

}  // namespace

Diagonal::Diagonal(const Form& form, Kind kind) : sum_(diagonal_form(form, kind), Usage::once) {}

Array<double> Diagonal::assemble() {
  Array<double> diagonal(sum_.test().device(), sum_.test().size());
  sum_.apply_to_all_rows({}, diagonal);
  return diagonal;
}

}  // namespace lobatto
