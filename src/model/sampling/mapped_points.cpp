#include "model/sampling/mapped_points.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "kernels/frame.h"
#include "model/sampling/focus.h"

namespace lobatto {

MappedPoints::MappedPoints(const EntityKind& kind, std::span<const Point> points)
    : block_(&kind.cell_block()),
      dimension_(kind.dimension),
      closure_(&lagrange_element(block_->shape, block_->order).closure(kind.dimension, kind.index)),
      corners_(&reference_cell(kind.entity().shape).vertices),
      points_(points.begin(), points.end()),
      in_cell_(std::make_shared<const std::vector<Point>>(kind.in_cell(points))),
      interpolation_(lagrange_element(kind.entity().shape, block_->order), points),
      scratch_(3 * points.size()),
      positions_(points.size()),
      jacobians_(points.size(), Jacobian{kind.dimension}) {
  offsets_.fill(std::vector<double>(closure_->size()));
}

void MappedPoints::select(int cell) {
  if (cell == cell_) return;
  cell_ = cell;
  const std::span<const Point> nodes = block_->coordinates_of(cell);
  origin_ = lower_ = upper_ = nodes[closure_->front()];
  for (std::size_t node = 0; node < closure_->size(); ++node) {
    const Point& at = nodes[(*closure_)[node]];
    for (int i = 0; i < 3; ++i) {
      offsets_[i][node] = at[i] - origin_[i];
      lower_[i] = std::min(lower_[i], at[i]);
      upper_[i] = std::max(upper_[i], at[i]);
    }
  }
  affine_ = block_->order == 1 && fit_affine_map();
}

/// Returns whether the entity is affine. One pass is enough, because a reference cell lists the end of each axis before
/// any vertex that combines axes.
bool MappedPoints::fit_affine_map() {
  affine_jacobian_ = {dimension_};
  auto& tangents = affine_jacobian_.tangents;
  for (std::size_t vertex = 1; vertex < corners_->size(); ++vertex) {
    const Point& corner = (*corners_)[vertex];
    const bool ends_axis = corner[0] + corner[1] + corner[2] == 1;
    for (int i = 0; i < 3; ++i) {
      double miss = offsets_[i][vertex];
      for (int axis = 0; axis < dimension_; ++axis) {
        if (ends_axis) tangents[axis][i] += corner[axis] * offsets_[i][vertex];
        miss -= corner[axis] * tangents[axis][i];
      }
      const double rounding = 4 * std::numeric_limits<double>::epsilon() * std::max(-lower_[i], upper_[i]);
      if (std::abs(miss) > rounding) return false;
    }
  }
  return true;
}

std::span<const Point> MappedPoints::positions(int cell) {
  select(cell);
  const std::span<double> offsets = std::span(scratch_).first(points_.size());
  for (int i = 0; i < 3; ++i) {
    if (affine_) {
      const auto& [u, v, w] = affine_jacobian_.tangents;
      const Point slopes{u[i], v[i], w[i]};
      std::transform(points_.begin(), points_.end(), offsets.begin(), [&](const Point& at) { return dot(slopes, at); });
    } else {
      interpolation_.values(offsets_[i], offsets);
    }
    // Rounding must not take a point of a straight cell past x = 0, where sqrt(x) would fail.
    const double slack = block_->order == 1 ? 0 : std::numeric_limits<double>::infinity();
    const double lower = lower_[i] - slack;
    const double upper = upper_[i] + slack;
    for (std::size_t point = 0; point < offsets.size(); ++point)
      positions_[point][i] = std::min(std::max(origin_[i] + offsets[point], lower), upper);
  }
  focus_on(*block_, in_cell_, LaneCells(cell), 0, positions_);
  return positions_;
}

std::span<const Jacobian> MappedPoints::jacobians(int cell) {
  select(cell);
  if (affine_) return {&affine_jacobian_, 1};
  const std::size_t count = points_.size();
  for (int i = 0; i < 3; ++i) {
    interpolation_.derivatives(offsets_[i], std::span(scratch_).first(dimension_ * count));
    for (int axis = 0; axis < dimension_; ++axis)
      for (std::size_t point = 0; point < count; ++point)
        jacobians_[point].tangents[axis][i] = scratch_[axis * count + point];
  }
  return jacobians_;
}

MappedRule::MappedRule(const EntityKind& kind, int count)
    : rule_(quadrature_with(kind.entity().shape, count)),
      map_(kind, rule_.points),
      weights_(rule_.weights.size()),
      is_axisymmetric_(kind.mesh->is_axisymmetric) {}

std::span<const double> MappedRule::weights(int cell) {
  const std::span<const Jacobian> jacobians = map_.jacobians(cell);
  if (jacobians.size() == 1) {
    const double density = jacobians[0].density();
    for (std::size_t point = 0; point < weights_.size(); ++point) weights_[point] = rule_.weights[point] * density;
  } else {
    for (std::size_t point = 0; point < weights_.size(); ++point)
      weights_[point] = rule_.weights[point] * jacobians[point].density();
  }
  if (is_axisymmetric_) {
    const std::span<const Point> at = map_.positions(cell);
    for (std::size_t point = 0; point < weights_.size(); ++point)
      weights_[point] *= kernels::circumference(at[point][0]);
  }
  return weights_;
}

void for_each_point(std::span<const Batch> batches, int count, const std::function<void(const Point&)>& visit) {
  for (const Batch& batch : batches) {
    MappedRule rule(batch, count);
    for (const int cell : batch.cells)
      for (const Point& at : rule.positions(cell)) visit(at);
  }
}

double total_measure(const Mesh& mesh, std::span<const Batch> batches, int count) {
  long double total = 0;
  for (const Batch& batch : batches) {
    // Where the density is a polynomial, any rule that is exact for it gives the same sum.
    const bool polynomial =
        is_tensor(batch.entity().shape) && batch.dimension == mesh.space_dimension && !mesh.is_axisymmetric;
    const int exact_count = (batch.dimension * batch.cell_block().order + 1) / 2;
    MappedRule rule(batch, polynomial ? std::min(count, exact_count) : count);
    for (const int cell : batch.cells) {
      const std::span<const double> weights = rule.weights(cell);
      total += std::reduce(weights.begin(), weights.end()) / batch.sides;
    }
  }
  return mesh.communicator.sum(static_cast<double>(total));
}

}  // namespace lobatto
