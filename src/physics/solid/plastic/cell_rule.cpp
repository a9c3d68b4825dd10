#include "physics/solid/plastic/cell_rule.h"

#include <algorithm>
#include <utility>

#include "basis/dense.h"

namespace lobatto {

HistoryRule history_rule(const CellSet& cells, int degree, int quadrature) {
  const Shape shape = cells.shape;
  const int order = cells.cell_block().order, dimension = dimension_of(shape);
  const int radius_degree = cells.mesh->is_axisymmetric ? order : 0;
  const auto with_count = [&](int count) {
    return HistoryRule{gauss_rule(shape, count), quadrature_with(shape, count)};
  };
  if (quadrature > degree + 2) return with_count(quadrature);
  if (shape == Shape::pyramid) return with_count(degree + 2);
  if (!is_simplex(shape))
    return with_count(std::max(degree + 1, ((dimension - 1) * order + degree + radius_degree + 1) / 2));
  // A hoop strain is made from values, which have the full degree.
  const int for_stiffness = radius_degree > 0 ? 2 * degree : 2 * degree - 2;
  const int for_patch = (dimension - 1) * (order - 1) + degree - 1 + radius_degree;
  const Quadrature whole = quadrature_of_degree(shape, std::max({2, for_stiffness, for_patch}));
  return {{.dimension = dimension, .tensor = false, .factor = whole}, whole};
}

std::vector<double> inverse_mass(std::span<const double> table, std::span<const double> weights) {
  const std::size_t count = table.size() / weights.size();
  std::vector<dense::Row> mass(count, dense::Row(count));
  for (std::size_t point = 0; point < weights.size(); ++point) {
    const double* values = &table[point * count];
    for (std::size_t row = 0; row < count; ++row)
      for (std::size_t column = 0; column < count; ++column)
        mass[row][column] += weights[point] * values[row] * values[column];
  }
  std::vector<double> inverse;
  inverse.reserve(count * count);
  for (const dense::Row& row : dense::inverse(std::move(mass))) inverse.insert(inverse.end(), row.begin(), row.end());
  return inverse;
}

std::vector<double> fitting_matrix(const Element& element, const Quadrature& rule) {
  const std::vector<double> table = element.tabulate(rule.points).values;
  const std::vector<double> inverse = inverse_mass(table, rule.weights);
  const std::size_t nodes = element.size(), points = rule.size();
  std::vector<double> matrix(nodes * points);
  for (std::size_t node = 0; node < nodes; ++node)
    for (std::size_t point = 0; point < points; ++point)
      for (std::size_t other = 0; other < nodes; ++other)
        matrix[node * points + point] +=
            inverse[node * nodes + other] * table[point * nodes + other] * rule.weights[point];
  return matrix;
}

}  // namespace lobatto
