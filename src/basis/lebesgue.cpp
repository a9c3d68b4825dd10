#include "basis/lebesgue.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <mutex>

#include "basis/quadrature.h"

namespace lobatto {
namespace {

double sampled_lebesgue_constant(const Element& element) {
  const int dimension = dimension_of(element.shape());
  if (is_tensor(element.shape()) && dimension > 1)
    return std::pow(sampled_lebesgue_constant(lagrange_element(Shape::line, element.degree())), dimension);
  double largest = 1;
  for (const Point& point : quadrature_with(element.shape(), element.degree() + 5).points) {
    double sum = 0;
    for (const double value : element.tabulate({&point, 1}).values) sum += std::abs(value);
    largest = std::max(largest, sum);
  }
  return largest;
}

}  // namespace

double lebesgue_bound(const Element& element) {
  if (element.degree() == 1) return 1;
  static std::mutex mutex;
  static std::map<const Element*, double> bounds;
  const std::lock_guard lock(mutex);
  double& bound = bounds[&element];
  if (bound == 0) bound = 1.25 * sampled_lebesgue_constant(element);
  return bound;
}

}  // namespace lobatto
