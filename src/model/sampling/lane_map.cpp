#include "model/sampling/lane_map.h"

#include <algorithm>
#include <limits>
#include <utility>

namespace lobatto {
namespace {

using LaneTangents = std::array<LanePoint, 3>;

LOBATTO_IN_LANES void gather_offsets(const std::array<const Point*, lane_count>& nodes, LanePoint& origin,
                                     LanePoint& lower, LanePoint& upper, std::span<Lanes> offsets) {
  for (int i = 0; i < 3; ++i) {
    const Lanes first = lanes_of([&](int lane) { return nodes[lane][0][i]; });
    Lanes least = first, most = first;
    for (std::size_t node = 0; 3 * node < offsets.size(); ++node) {
      const Lanes at = lanes_of([&](int lane) { return nodes[lane][node][i]; });
      offsets[3 * node + i] = at - first;
      least = lesser(least, at);
      most = greater(most, at);
    }
    origin[i] = first;
    lower[i] = least;
    upper[i] = most;
  }
}

/// By how much the nodes miss the affine map with these tangents, beyond the rounding of their coordinates. A cell of
/// higher order that is tiny beside its distance from the origin is taken as it is, as the operator takes it.
LOBATTO_IN_LANES void find_curving(std::span<const Point> nodes, std::span<const Lanes> offsets,
                                   const LaneTangents& tangents, const LanePoint& lower, const LanePoint& upper,
                                   int order, Lanes& curving) {
  curving = 0;
  for (int i = 0; i < 3; ++i) {
    Lanes worst = 0;
    for (std::size_t node = 1; node < nodes.size(); ++node) {
      const auto [u, v, w] = nodes[node];
      const Lanes miss = offsets[3 * node + i] - u * tangents[0][i] - v * tangents[1][i] - w * tangents[2][i];
      worst = greater(worst, greater(miss, -miss));
    }
    Lanes rounding = 4 * std::numeric_limits<double>::epsilon() * greater(-lower[i], upper[i]);
    if (order > 1) rounding = lesser(2 * rounding, 1e-12 * (upper[i] - lower[i]));
    curving = greater(curving, worst - rounding);
  }
}

/// Gives the affine cells among curved ones the tangents that they would have on their own. `tangents` is
/// [direction][point][coordinate].
LOBATTO_IN_LANES void keep_affine(const LaneTangents& affine, const Lanes& curving, std::size_t points,
                                  std::span<Lanes> tangents) {
  const auto is_curved = curving.lane > 0;
  Lanes* next = tangents.data();
  for (int axis = 0; next != tangents.data() + tangents.size(); ++axis)
    for (std::size_t point = 0; point < points; ++point)
      for (int i = 0; i < 3; ++i, ++next) next->lane = is_curved ? next->lane : affine[axis][i].lane;
}

/// Whole points are copied in halves of registers, which stalls the loads that follow. These two move whole ones.
LOBATTO_HD LanePoint load_point(const Lanes* from) {
  return {Lanes::of(from[0].lane), Lanes::of(from[1].lane), Lanes::of(from[2].lane)};
}

/// Returns the square of the result's length.
LOBATTO_HD Lanes store_scaled(const LanePoint& a, const Lanes& factor, LanePoint& to) {
  const Lanes x = a[0] * factor, y = a[1] * factor, z = a[2] * factor;
  to[0].lane = x.lane;
  to[1].lane = y.lane;
  to[2].lane = z.lane;
  return x * x + y * y + z * z;
}

/// Returns whether all maps are regular. `tangents` is [direction][point][coordinate].
template <int dimension>
LOBATTO_HD bool invert_in(const Lanes* tangents, std::span<LaneMap::Metric> metrics, Lanes* conditions) {
  const std::size_t stride = 3 * metrics.size();
  Lanes total = 0;
  for (LaneMap::Metric& metric : metrics) {
    const LanePoint a = load_point(tangents), none{0, 0, 0};
    Lanes size = lane_dot(a, a), inverse_size = 0;
    if constexpr (dimension == 1) {
      inverse_size = store_scaled(a, 1 / size, metric.inverse[0]);
      metric.inverse[1] = metric.inverse[2] = none;
      metric.density = sqrt(size);
    } else {
      const LanePoint b = load_point(tangents + stride), normal = lane_cross(a, b);
      const LanePoint c = load_point(dimension == 3 ? tangents + 2 * stride : normal.data());
      const Lanes determinant = lane_dot(normal, c), factor = 1 / determinant;
      inverse_size = store_scaled(lane_cross(b, c), factor, metric.inverse[0]) +
                     store_scaled(lane_cross(c, a), factor, metric.inverse[1]) +
                     store_scaled(dimension == 3 ? normal : none, factor, metric.inverse[2]);
      metric.density.lane = (dimension == 3 ? greater(determinant, -determinant) : sqrt(determinant)).lane;
      size += dimension == 3 ? lane_dot(b, b) + lane_dot(c, c) : lane_dot(b, b);
    }
    conditions->lane = (size * inverse_size).lane;
    total += *conditions++;
    tangents += 3;
  }
  return total.lane[0] + total.lane[1] + total.lane[2] + total.lane[3] < worst_condition * worst_condition;
}

LOBATTO_IN_LANES bool invert_all(int dimension, const Lanes* tangents, std::span<LaneMap::Metric> metrics,
                                 Lanes* conditions) {
  if (dimension == 3) return invert_in<3>(tangents, metrics, conditions);
  return dimension == 2 ? invert_in<2>(tangents, metrics, conditions) : invert_in<1>(tangents, metrics, conditions);
}

LOBATTO_IN_LANES void move_into_box(const LanePoint& origin, const LanePoint& lower, const LanePoint& upper,
                                    std::span<Lanes> offsets) {
  for (std::size_t first = 0; first < offsets.size(); first += 3)
    for (int i = 0; i < 3; ++i)
      offsets[first + i] = lesser(greater(origin[i] + offsets[first + i], lower[i]), upper[i]);
}

}  // namespace

LaneMap::LaneMap(const CellBlock& block, std::span<const Point> points)
    : block_(&block),
      dimension_(dimension_of(block.shape)),
      nodes_(&lagrange_element(block.shape, block.order).nodes()),
      interpolation_(lagrange_element(block.shape, block.order), points, 3),
      offsets_(3 * nodes_->size()) {
  for (int axis = 0; axis < dimension_; ++axis) {
    Point end{};
    end[axis] = 1;
    axis_ends_[axis] = node_at(lagrange_element(block.shape, block.order), end);
  }
}

void LaneMap::select(const LaneCells& cells) {
  cells_ = cells;
  has_nodes_ = has_positions_ = false;
  metric_count_ = 0;
}

void LaneMap::gather() {
  if (std::exchange(has_nodes_, true)) return;
  std::array<const Point*, lane_count> nodes{};
  for (int lane = 0; lane < lane_count; ++lane) nodes[lane] = &block_->coordinates[cells_[lane] * nodes_->size()];
  gather_offsets(nodes, origin_, lower_, upper_, offsets_);
}

std::span<const Lanes> LaneMap::positions() {
  if (std::exchange(has_positions_, true)) return positions_;
  gather();
  positions_.resize(std::size_t{3} * interpolation_.size());
  interpolation_.values(offsets_, positions_);
  // Rounding must not take a point of a straight cell past x = 0, where sqrt(x) would fail.
  constexpr double far = std::numeric_limits<double>::infinity();
  const bool is_straight = block_->order == 1;
  move_into_box(origin_, is_straight ? lower_ : LanePoint{-far, -far, -far},
                is_straight ? upper_ : LanePoint{far, far, far}, positions_);
  return positions_;
}

std::span<const LaneMap::Metric> LaneMap::metrics() {
  if (metric_count_ > 0) return std::span(metrics_).first(metric_count_);
  gather();
  const std::size_t points = interpolation_.size();
  tangents_.resize(9 * points);
  conditions_.resize(points);
  metrics_.resize(points);

  LaneTangents affine;  // beyond the dimension they are the first node's offset, which is 0
  for (int axis = 0; axis < 3; ++axis)
    std::copy_n(&offsets_[std::size_t{3} * axis_ends_[axis]], 3, affine[axis].begin());
  Lanes curving;
  find_curving(*nodes_, offsets_, affine, lower_, upper_, block_->order, curving);
  int curved = 0;
  for (int lane = 0; lane < lane_count; ++lane) curved += curving.lane[lane] > 0 ? 1 : 0;

  metric_count_ = curved == 0 ? 1 : points;
  const std::span<Lanes> tangents = std::span(tangents_).first(3 * metric_count_ * dimension_);
  if (curved > 0) interpolation_.derivatives(offsets_, tangents);
  if (curved < lane_count) keep_affine(affine, curving, metric_count_, tangents);
  const std::span<Metric> metrics = std::span(metrics_).first(metric_count_);
  singular_.clear();
  if (!invert_all(dimension_, tangents_.data(), metrics, conditions_.data())) find_singular_points();
  return metrics;
}

void LaneMap::find_singular_points() {
  for (std::size_t point = 0; point < metric_count_; ++point)
    for (int lane = 0; lane < lane_count; ++lane) {
      if (conditions_[point].lane[lane] < worst_condition * worst_condition) continue;
      for (LanePoint& row : metrics_[point].inverse)
        for (Lanes& entry : row) entry.lane[lane] = 0;
      singular_.push_back({point, lane});
    }
}

}  // namespace lobatto
