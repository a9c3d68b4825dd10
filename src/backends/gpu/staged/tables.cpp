#include "backends/gpu/staged/tables.h"

#include "backends/table_bytes.h"
#include "basis/dense.h"

namespace lobatto::staged {
namespace {

struct WeightedPoint {
  double weight = 1;
  Point place{};
};

WeightedPoint point_of(const Rule& rule, int index) {
  const Quadrature& factor = rule.factor;
  if (!rule.tensor) return {factor.weights[index], factor.points[index]};
  WeightedPoint point;
  for (int direction = rule.dimension - 1; direction >= 0; --direction, index /= factor.size()) {
    point.weight *= factor.weights[index % factor.size()];
    point.place[direction] = factor.points[index % factor.size()][0];
  }
  return point;
}

}  // namespace

Array<std::byte> upload(Device& device, std::span<const double> numbers, Precision precision) {
  return {device, bytes_in(precision, numbers)};
}

std::vector<double> joined(std::vector<double> first, std::span<const double> second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

// The barycentric formula. Each row sums to zero, since a constant has no slope.
std::vector<double> collocated_derivatives(const Quadrature& line) {
  const std::size_t count = line.points.size();
  const auto gap = [&](std::size_t i, std::size_t j) { return line.points[i][0] - line.points[j][0]; };
  std::vector<double> products(count, 1);
  for (std::size_t i = 0; i < count; ++i)
    for (std::size_t j = 0; j < count; ++j) products[i] *= i == j ? 1 : gap(i, j);

  std::vector<double> matrix(count * count);
  for (std::size_t i = 0; i < count; ++i)
    for (std::size_t j = 0; j < count; ++j) {
      if (i == j) continue;
      matrix[i * count + j] = products[i] / (products[j] * gap(i, j));
      matrix[i * count + i] -= matrix[i * count + j];
    }
  return matrix;
}

std::vector<double> weight_table(const Rule& rule, int numbers) {
  std::vector<double> by_point;
  for (int index = 0; index < rule.size(); ++index) {
    const WeightedPoint point = point_of(rule, index);
    by_point.push_back(point.weight);
    by_point.insert(by_point.end(), point.place.begin(), point.place.begin() + (numbers - 1));
  }
  return dense::transposed(by_point, numbers);
}

}  // namespace lobatto::staged
