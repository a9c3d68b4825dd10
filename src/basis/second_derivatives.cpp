#include "basis/second_derivatives.h"

#include <numeric>
#include <utility>
#include <vector>

namespace lobatto {
namespace {

/// With x fastest, on a tensor cell.
std::vector<Point> all_points_of(const Rule& rule) {
  if (!rule.tensor) return rule.factor.points;
  std::vector<Point> points(rule.size());
  for (int point = 0; point < rule.size(); ++point)
    for (int d = 0, rest = point; d < rule.dimension; ++d, rest /= rule.factor.size())
      points[point][d] = rule.factor.points[rest % rule.factor.size()][0];
  return points;
}

/// The derivative along `direction` of Tabulation::derivatives. A pyramid's functions are not polynomials, so this is a
/// central difference of fourth order, which is good to about 11 digits.
std::vector<double> change_of_derivatives(const Element& element, const std::vector<Point>& points, int direction) {
  constexpr double step = 1e-4;
  std::vector<double> sum;
  for (const auto& [steps, weight] : {std::pair{-2, 1}, {-1, -8}, {1, 8}, {2, -1}}) {
    std::vector<Point> moved = points;
    for (Point& point : moved) point[direction] += steps * step;
    const std::vector<double> there = element.tabulate(moved).derivatives;
    sum.resize(there.size());
    for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += weight * there[i] / (12 * step);
  }
  // A constant must have no second derivative, to rounding.
  for (auto row = sum.begin(); row != sum.end(); row += element.size())
    *row -= std::accumulate(row, row + element.size(), 0.0);
  return sum;
}

}  // namespace

std::shared_ptr<const Basis> second_derivative_basis(const Element& element, const Rule& rule, bool after_first) {
  const std::vector<Point> points = all_points_of(rule);
  Tabulation table = element.tabulate(points);
  if (!after_first) table.derivatives.clear();
  for (int row = 0; row < rule.dimension; ++row) {
    const std::vector<double> change = change_of_derivatives(element, points, row);
    table.derivatives.insert(table.derivatives.end(), change.begin() + row * std::ssize(table.values), change.end());
  }
  return std::make_shared<const Basis>(
      Basis{rule.dimension, false, element.size(), rule.size(), std::move(table.values), std::move(table.derivatives)});
}

}  // namespace lobatto
