#include "model/earlier/cell_interpolation.h"

#include <utility>

#include "basis/dense.h"

namespace lobatto {

Basis nodes_from_points(const Element& element, std::span<const Point> points) {
  const bool tensor = is_tensor(element.shape());
  const Element& factor = tensor ? lagrange_element(Shape::line, element.degree()) : element;
  if (tensor) points = points.first(factor.size());
  const std::size_t nodes = factor.size(), count = points.size();
  const std::vector<double> table = factor.tabulate(points).values;
  std::vector<dense::Row> at_points;
  for (auto row = table.begin(); row != table.end(); row += factor.size())
    at_points.emplace_back(row, row + factor.size());

  Basis basis{dimension_of(element.shape()), tensor, static_cast<int>(count), factor.size(), {}, {}};
  if (count == nodes) {
    for (const dense::Row& row : dense::inverse(std::move(at_points)))
      basis.values.insert(basis.values.end(), row.begin(), row.end());
    return basis;
  }
  // A field file has more points in a pyramid than it has nodes, so these are the normal equations.
  std::vector<dense::Row> normal(nodes, dense::Row(nodes));
  for (const dense::Row& row : at_points)
    for (std::size_t node = 0; node < nodes; ++node) dense::add_scaled(normal[node].data(), row[node], row);
  normal = dense::inverse(std::move(normal));
  std::vector<double> by_point(count * nodes);
  for (std::size_t point = 0; point < count; ++point)
    for (std::size_t node = 0; node < nodes; ++node)
      dense::add_scaled(&by_point[point * nodes], at_points[point][node], normal[node]);
  basis.values = dense::transposed(by_point, factor.size());
  return basis;
}

}  // namespace lobatto
