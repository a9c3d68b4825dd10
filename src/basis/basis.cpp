#include "basis/basis.h"

#include <cmath>
#include <utility>

namespace lobatto {
namespace {

int power(int base, int exponent) { return exponent == 0 ? 1 : base * power(base, exponent - 1); }

}  // namespace

int Rule::size() const { return tensor ? power(factor.size(), dimension) : factor.size(); }

Rule gauss_rule(Shape shape, int count) {
  return {dimension_of(shape), is_tensor(shape),
          is_tensor(shape) ? gauss_legendre(count) : quadrature_with(shape, count)};
}

Rule nodal_rule(const Element& element) {
  const Shape shape = element.shape();
  if (is_tensor(shape)) return {dimension_of(shape), true, gauss_lobatto(element.degree() + 1)};
  return {dimension_of(shape), false, {element.nodes(), std::vector<double>(element.size())}};
}

int Basis::cell_nodes() const { return tensor ? power(nodes, dimension) : nodes; }

int Basis::cell_points() const { return tensor ? power(points, dimension) : points; }

bool Basis::is_collocated() const {
  if (nodes != points) return false;
  for (int point = 0; point < points; ++point)
    for (int node = 0; node < nodes; ++node)
      if (std::abs(values[point * nodes + node] - (point == node ? 1 : 0)) > 1e-13) return false;
  return true;
}

std::shared_ptr<const Basis> make_basis(const Element& element, const Rule& rule) {
  const Element& factor = rule.tensor ? lagrange_element(Shape::line, element.degree()) : element;
  Tabulation table = factor.tabulate(rule.factor.points);
  return std::make_shared<const Basis>(Basis{rule.dimension, rule.tensor, factor.size(), rule.factor.size(),
                                             std::move(table.values), std::move(table.derivatives)});
}

}  // namespace lobatto
