#include "results/extremes/local_fit.h"

#include <algorithm>

#include "results/extremes/node_scan.h"

namespace lobatto {
namespace {

const Field& fitted_field(const Objective& objective) {
  return objective.kind() == Measure::Kind::component ? *objective.field : objective.whole;
}

std::vector<Point> cube_points_in_cell(const EntityKind& kind, std::span<const Point> in_cube) {
  std::vector<Point> points;
  for (const Point& point : in_cube) points.push_back(from_cube(kind.entity().shape, point));
  return kind.in_cell(points);
}

bool is_convex(const Objective& objective) {
  using enum Measure::Kind;
  const Measure::Kind kind = objective.kind();
  return kind == component || (objective.sign > 0 ? kind == norm || kind == convex : kind == concave);
}

}  // namespace

LocalFit::LocalFit(const Objective& objective, const EntityKind& kind, int degree)
    : objective_(&objective),
      count_(fitted_field(objective).components),
      polynomial_(kind.dimension, degree, static_cast<int>(count_)),
      lattice_(fitted_field(objective), objective.solution, kind.block,
               cube_points_in_cell(kind, polynomial_.points())),
      net_bounds_(is_convex(objective)) {
  if (objective.field->needs_gradient)
    checks_.emplace(fitted_field(objective), objective.solution, kind.block, cube_points_in_cell(kind, check_points));
}

void LocalFit::select(int cell) {
  samples_ = lattice_(cell);
  polynomial_.fit(samples_);
  if (!checks_) return;
  const std::span<const double> truth = (*checks_)(cell);
  miss_ = 0;
  for (std::size_t point = 0; point < check_points.size(); ++point) {
    const std::span<const double> fitted = polynomial_(check_points[point]);
    for (std::size_t i = 0; i < count_; ++i) {
      const double miss = std::abs(fitted[i] - truth[point * count_ + i]);
      miss_ = std::isnan(miss) ? HUGE_VAL : std::max(miss_, miss);
    }
  }
  error_ = 2 * miss_ > objective_->resolution ? 8 * miss_ : 0;
}

double LocalFit::roughness() const {
  double range = 0;
  for (std::size_t entry = count_; entry < samples_.size(); ++entry)
    range = std::max(range, std::abs(samples_[entry] - samples_[entry % count_]));
  return error_ > 0 ? miss_ / range : 0;
}

Peak LocalFit::best_sample() const {
  Peak best{{}, -HUGE_VAL};
  for (std::size_t point = 0; point < polynomial_.points().size(); ++point)
    if (const double height = height_of(&samples_[point * count_]); height > best.height && std::isfinite(height))
      best = {polynomial_.points()[point], height};
  return best;
}

/// A concave f has f(v) <= 2 f(c) - f(2 c - v) for any c. That is convex in v, so the control points bound it.
double LocalFit::concave_bound(std::span<const double> controls, std::size_t top) const {
  double lowest = HUGE_VAL;
  std::array<double, 6> mirrored{};
  for (std::size_t first = 0; first < controls.size(); first += count_) {
    for (std::size_t i = 0; i < count_; ++i) mirrored[i] = 2 * controls[top * count_ + i] - controls[first + i];
    lowest = std::min(lowest, height_of(mirrored.data()));
  }
  return 2 * net_[top] - lowest;
}

double LocalFit::bound(int pieces) {
  const std::span<const double> controls = polynomial_.control_net(pieces);
  net_size_ = pieces * polynomial_.degree() + 1;
  net_.resize(controls.size() / count_);
  for (std::size_t point = 0; point < net_.size(); ++point) net_[point] = height_of(&controls[point * count_]);
  const std::size_t top = std::max_element(net_.begin(), net_.end()) - net_.begin();
  if (!std::isfinite(net_[top] + error_)) return objective_->ceiling();
  return std::min(std::max(net_[top], net_bounds_ ? -HUGE_VAL : concave_bound(controls, top)) + error_,
                  objective_->ceiling());
}

}  // namespace lobatto
