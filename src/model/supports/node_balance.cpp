#include "model/supports/node_balance.h"

#include <cmath>

#include "mesh/geometry/vectors.h"

namespace lobatto {
namespace {

using Tensor = kernels::Matrix3<double>;

/// Two directions count as the same if the square of their angle is below this. The solid's restraints use the same
/// limit.
constexpr double least_squared_angle = 1e-8;

Point row_of(const Tensor& matrix, int row) { return {matrix[row][0], matrix[row][1], matrix[row][2]}; }

Point product_of(const Tensor& matrix, const Point& vector) {
  return {dot(row_of(matrix, 0), vector), dot(row_of(matrix, 1), vector), dot(row_of(matrix, 2), vector)};
}

Tensor outer_square(const Point& vector, double divisor) {
  return Tensor::of([&](int i, int j) { return vector[i] * vector[j] / divisor; });
}

Tensor complement_of(const Tensor& projector) { return (-1 * projector).shifted(1); }

/// The projector on the range of a positive semidefinite matrix, by Cholesky's method with pivoting.
Tensor projector_on_range(Tensor matrix) {
  ConstrainedDirections range;
  for (int step = 0; step < 3; ++step) {
    int pivot = 0;
    for (int i = 1; i < 3; ++i)
      if (matrix[i][i] > matrix[pivot][pivot]) pivot = i;
    if (matrix[pivot][pivot] <= least_squared_angle) break;
    const Point column = row_of(matrix, pivot);
    range.add(unit_vector(column));
    matrix = matrix - outer_square(column, column[pivot]);
  }
  return range.projector();
}

}  // namespace

void ConstrainedDirections::add(const Point& direction) {
  const Point fresh = difference(direction, project(direction));
  if (dot(fresh, fresh) > least_squared_angle) projector_ = projector_ + outer_square(fresh, dot(fresh, fresh));
}

Point ConstrainedDirections::project(const Point& vector) const { return product_of(projector_, vector); }

Point NodeBalance::Division::part_of(const Claim& claim) const {
  const Point wanted = plus_scaled(claim.estimate, claim.weight, multipliers[claim.dimension]);
  return plus_scaled(even_share, 1, claim.directions.project(wanted));
}

void NodeBalance::add(const Claim& claim) {
  claims_ += 1;
  estimates_ = plus_scaled(estimates_, 1, claim.directions.project(claim.estimate));
  if (!(claim.weight > 0)) return;  // the entity has collapsed to zero measure
  projectors_[claim.dimension] = projectors_[claim.dimension] + claim.directions.projector();
  weighted_[claim.dimension] = weighted_[claim.dimension] + claim.weight * claim.directions.projector();
}

NodeBalance::Division NodeBalance::divide(const Point& total) const {
  // For each dimension, the projector on the directions that it adds to those of the higher ones.
  std::array<Tensor, 4> added{};
  Tensor constrained{};
  for (int dimension = 3; dimension >= 0; --dimension) {
    if (projectors_[dimension].trace() == 0) continue;
    added[dimension] =
        projector_on_range(complement_of(constrained) * projectors_[dimension] * complement_of(constrained));
    constrained = constrained + added[dimension];
  }

  Division division;
  Point rest = difference(total, estimates_);
  for (int dimension = 0; dimension <= 3; ++dimension) {
    const Tensor& range = added[dimension];
    if (range.trace() == 0) continue;
    const Tensor restricted = range * weighted_[dimension] * range;
    const double scale = 1 / restricted.trace();
    const Tensor inverse = scale * (scale * restricted + complement_of(range)).inverse();
    division.multipliers[dimension] = product_of(inverse, product_of(range, rest));
    rest = difference(rest, product_of(weighted_[dimension], division.multipliers[dimension]));
  }
  // A remainder above rounding is left where directions that count as the same differ slightly.
  if (length_of(rest) > 1e-14 * (length_of(total) + length_of(estimates_)))
    division.even_share = plus_scaled({}, 1 / claims_, rest);
  return division;
}

}  // namespace lobatto
