#include "model/fields/solution_sampler.h"

#include <algorithm>
#include <utility>

#include "mesh/geometry/vectors.h"
#include "model/fields/solution.h"
#include "model/sampling/focus.h"
#include "model/sampling/many_points.h"

namespace lobatto {
namespace {

using Metrics = std::span<const LaneMap::Metric>;

template <int dimension>
LOBATTO_HD void map_slopes_in(Metrics metrics, const Lanes* slopes, std::size_t components,
                              std::span<LanePoint> gradients) {
  const LaneMap::Metric* metric = metrics.data();
  for (std::size_t entry = 0; entry<gradients.size(); metric += metrics.size()> 1 ? 1 : 0)
    for (const std::size_t end = entry + components; entry < end; ++entry) {
      Lanes along[dimension];
      for (int axis = 0; axis < dimension; ++axis) along[axis] = slopes[axis * gradients.size() + entry];
      for (int i = 0; i < 3; ++i) {
        Lanes sum = along[0] * metric->inverse[0][i];
        for (int axis = 1; axis < dimension; ++axis) sum += along[axis] * metric->inverse[axis][i];
        gradients[entry][i] = sum;
      }
    }
}

/// From derivatives in reference coordinates, as [direction][point][component], to gradients.
LOBATTO_IN_LANES void map_slopes(int dimension, Metrics metrics, const Lanes* slopes, std::size_t components,
                                 std::span<LanePoint> gradients) {
  if (dimension == 1) map_slopes_in<1>(metrics, slopes, components, gradients);
  if (dimension == 2) map_slopes_in<2>(metrics, slopes, components, gradients);
  if (dimension == 3) map_slopes_in<3>(metrics, slopes, components, gradients);
}

/// From the reference components of an edge element to those in space.
LOBATTO_HD void map_covariantly(const LaneMap::Metric& metric, Lanes& x, Lanes& y, Lanes& z) {
  const auto& [a, b, c] = metric.inverse;
  const Lanes u = x, v = y, w = z;
  x = u * a[0] + v * b[0] + w * c[0];
  y = u * a[1] + v * b[1] + w * c[1];
  z = u * a[2] + v * b[2] + w * c[2];
}

LOBATTO_IN_LANES void map_edge_values(Metrics metrics, std::span<Lanes> values) {
  for (std::size_t point = 0; 3 * point < values.size(); ++point)
    map_covariantly(metrics[metrics.size() > 1 ? point : 0], values[3 * point], values[3 * point + 1],
                    values[3 * point + 2]);
}

/// The map's second derivatives are left out: they are symmetric, and so have no curl.
LOBATTO_IN_LANES void map_edge_gradients(Metrics metrics, std::span<LanePoint> gradients) {
  for (std::size_t point = 0; 3 * point < gradients.size(); ++point)
    for (int i = 0; i < 3; ++i)
      map_covariantly(metrics[metrics.size() > 1 ? point : 0], gradients[3 * point][i], gradients[3 * point + 1][i],
                      gradients[3 * point + 2][i]);
}

}  // namespace

bool is_singular(const Jacobian& jacobian) {
  const auto squared = [](const std::array<Point, 3>& rows) {
    return dot(rows[0], rows[0]) + dot(rows[1], rows[1]) + dot(rows[2], rows[2]);
  };
  return !(squared(jacobian.tangents) * squared(jacobian.inverse()) < worst_condition * worst_condition);
}

SolutionSampler::SolutionSampler(const NodalValues& solution, int block, std::span<const Point> points,
                                 const MaterialFormulas* formulas)
    : solution_(solution),
      block_(block),
      dimension_(solution.space->mesh->dimension),
      points_(std::make_shared<const std::vector<Point>>(points.begin(), points.end())),
      gather_(solution, block),
      interpolation_(lagrange_element(solution.space->mesh->blocks[block].shape, solution.space->degree), points,
                     solution.components),
      map_(solution.space->mesh->blocks[block], points),
      formulas_(formulas) {}

void SolutionSampler::select(const LaneCells& cells) {
  gather_.select(cells);
  map_.select(cells);
  has_values_ = has_gradients_ = false;
  has_positions_ = {};
  for (auto& [solution, attached] : attached_) attached.is_selected = false;
}

/// At singular points, the values of an edge element are 0.
void SolutionSampler::find_values() {
  values_.resize(point_count() * components());
  interpolation_.values(gather_.values(), values_);
  if (solution_.edges) map_edge_values(map_.metrics(), values_);
}

/// At singular points they are 0.
void SolutionSampler::find_gradients() {
  gradients_.resize(point_count() * components());
  slopes_.resize(dimension_ * gradients_.size());
  interpolation_.derivatives(gather_.differences(), slopes_);
  map_slopes(dimension_, map_.metrics(), slopes_.data(), components(), gradients_);
  if (solution_.edges) map_edge_gradients(map_.metrics(), gradients_);
}

/// A sampler of two points on the way from a singular one to the cell's centre.
SolutionSampler SolutionSampler::inside_of(const LaneMap::SingularPoint& singular) const {
  const Point& at = (*points_)[singular.point];
  const Point inward = difference(reference_centre(solution_.space->mesh->blocks[block_].shape), at);
  const std::array inner{plus_scaled(at, singular_margin, inward), plus_scaled(at, 2 * singular_margin, inward)};
  SolutionSampler inside(solution_, block_, inner);
  inside.select(LaneCells(cells()[singular.lane]));
  return inside;
}

std::span<const Lanes> SolutionSampler::values() {
  if (!solution_.edges && interpolation_.is_at_nodes()) return gather_.values();
  if (std::exchange(has_values_, true)) return values_;
  find_values();
  if (!solution_.edges) return values_;
  for (const LaneMap::SingularPoint& singular : map_.singular_points()) {
    SolutionSampler inside = inside_of(singular);
    inside.find_values();
    for (std::size_t i = 0; i < 3; ++i)
      values_[3 * singular.point + i].lane[singular.lane] =
          2 * inside.values_[i].lane[0] - inside.values_[3 + i].lane[0];
  }
  return values_;
}

std::span<const LanePoint> SolutionSampler::gradients() {
  if (std::exchange(has_gradients_, true)) return gradients_;
  find_gradients();
  const std::size_t n = components();
  for (const LaneMap::SingularPoint& singular : map_.singular_points()) {
    SolutionSampler inside = inside_of(singular);
    inside.find_gradients();
    for (std::size_t i = 0; i < n; ++i)
      for (int axis = 0; axis < 3; ++axis) {
        const double near = inside.gradients_[i][axis].lane[0], far = inside.gradients_[n + i][axis].lane[0];
        gradients_[singular.point * n + i][axis].lane[singular.lane] = near + (near - far);
      }
  }
  return gradients_;
}

std::span<const Point> SolutionSampler::positions(int lane) {
  lane = std::min(lane, cells().count - 1);
  if (!std::exchange(has_positions_[lane], true)) find_positions(lane);
  focus_on(solution_.space->mesh->blocks[block_], points_, cells(), lane, positions_[lane]);
  return positions_[lane];
}

void SolutionSampler::find_positions(int lane) {
  std::vector<Point>& positions = positions_[lane];
  const std::span<const Lanes> mapped = map_.positions();
  positions.resize(point_count());
  for (std::size_t point = 0; point < positions.size(); ++point)
    for (int i = 0; i < 3; ++i) positions[point][i] = mapped[3 * point + i].lane[lane];
  if (!formulas_ || formulas_->jumping(block_, cells()[lane]).empty()) return;
  if (!own_side_) own_side_.emplace(*formulas_, *solution_.space->mesh, block_, *points_);
  take_lane(values(), lane, lane_values_);
  const std::span<const Point> moved = (*own_side_)(cells()[lane], positions, time(), lane_values_);
  positions.assign(moved.begin(), moved.end());
}

void SolutionSampler::evaluate(const Expression& coefficient, int lane, std::span<Lanes> result) {
  if (coefficient.varies_in_space() && lane < cells().count) {
    const std::span<const Point> at = positions(lane);
    lane_values_.resize(at.size());
    evaluate_at(coefficient, at, lane_values_);
    for (std::size_t point = 0; point < at.size(); ++point) result[point].lane[lane] = lane_values_[point];
    return;
  }
  const double everywhere = coefficient({});
  for (Lanes& number : result) number.lane[lane] = everywhere;
}

CellState SolutionSampler::state(int lane) {
  const std::span<const LanePoint> all = gradients();
  const std::span<const Point> at = positions(lane);
  take_lane(values(), lane, lane_values_);
  lane_gradients_.resize(all.size());
  for (std::size_t entry = 0; entry < all.size(); ++entry)
    for (int i = 0; i < 3; ++i) lane_gradients_[entry][i] = all[entry][i].lane[lane];
  take_lane(attached(internal_variables), lane, lane_internal_);
  return {block_, cells()[lane], lane_values_, lane_gradients_, at, time(), lane_internal_};
}

std::span<const Lanes> SolutionSampler::attached(std::string_view name) {
  if (solution_.attached == nullptr) return {};
  const auto found = solution_.attached->find(name);
  if (found == solution_.attached->end()) return {};
  auto& [sampler, is_selected] = attached_[found->second.get()];
  if (!sampler) sampler = std::make_unique<SolutionSampler>(found->second->nodal(), block_, *points_);
  if (!std::exchange(is_selected, true)) sampler->select(cells());
  return sampler->values();
}

std::span<const Lanes> SolutionSampler::other_field(const Field& field, const NodalValues& solution) {
  return others_.try_emplace(&field, field, solution, block_, *points_).first->second(cells());
}

}  // namespace lobatto
