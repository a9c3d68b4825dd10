#include "results/extremes/climb.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "mesh/geometry/vectors.h"

namespace lobatto {
namespace {

/// slope . d + d . curvature d / 2, for a step d from `centre`.
struct Paraboloid {
  Point centre{};
  Point slope{};
  std::array<Point, 3> curvature{};

  double operator()(const Point& at) const {
    const Point step = difference(at, centre);
    double sum = 0;
    for (int i = 0; i < 3; ++i) sum += step[i] * (slope[i] + dot(curvature[i], step) / 2);
    return sum;
  }

  /// Moves `at` to the maximum along the free axes. Returns false if there is none.
  bool top_along(const std::array<bool, 3>& is_free, Point& at) const {
    std::array<Point, 3> rows{};
    Point rise{};
    const Point step = difference(at, centre);
    for (int i = 0; i < 3; ++i) {
      for (int j = 0; j < 3; ++j) rows[i][j] = is_free[i] && is_free[j] ? -curvature[i][j] : (i == j ? 1 : 0);
      rise[i] = is_free[i] ? slope[i] + dot(curvature[i], step) : 0;
    }
    for (int i = 0; i < 3; ++i) {
      if (!(rows[i][i] > 0)) return false;
      for (int j = i + 1; j < 3; ++j) {
        const double factor = -rows[j][i] / rows[i][i];
        rows[j] = plus_scaled(rows[j], factor, rows[i]);
        rise[j] += factor * rise[i];
      }
    }
    Point move{};
    for (int i = 2; i >= 0; --i) move[i] = (rise[i] - dot(rows[i], move)) / rows[i][i];
    at = plus_scaled(at, 1, move);
    return true;
  }

  /// The highest point in a box. It is the maximum on one of the box's corners, edges or sides, or in its interior.
  Point top_in(const BoundingBox& box) const {
    Point best = box.lower;
    double highest = (*this)(best);
    for (int facet = 0; facet < 27; ++facet) {
      const std::array<int, 3> choice{facet % 3, facet / 3 % 3, facet / 9};  // free, lower or upper
      std::array<bool, 3> is_free{};
      Point at{};
      bool is_repeat = false;
      for (int i = 0; i < 3; ++i) {
        is_repeat = is_repeat || (box.lower[i] == box.upper[i] && choice[i] != 1);
        is_free[i] = choice[i] == 0;
        at[i] = is_free[i] ? centre[i] : choice[i] == 1 ? box.lower[i] : box.upper[i];
      }
      if (is_repeat || !top_along(is_free, at) || at != clamped(at, box) || !((*this)(at) > highest)) continue;
      best = at;
      highest = (*this)(at);
    }
    return best;
  }

  static Point clamped(Point at, const BoundingBox& box) {
    for (int i = 0; i < 3; ++i) at[i] = std::min(std::max(at[i], box.lower[i]), box.upper[i]);
    return at;
  }
};

class Climber {
 public:
  Climber(const HeightFunction& function, const Point& start) : function_(&function) {
    for (int axis = 0; axis < 3; ++axis)
      if (function.box.lower[axis] < function.box.upper[axis]) axes_[count_++] = axis;
    best_.at = Paraboloid::clamped(start, function.box);
    function.heights({&best_.at, 1}, {&best_.height, 1});
  }

  const Peak& best() const { return best_; }
  bool can_move() const { return count_ > 0; }

  /// Fits a paraboloid to a stencil beside the best point, and tries its maximum within `reach`. If that is no better,
  /// shrinks `reach` and tries again.
  void step(double spacing, double& reach) {
    const Point from = best_.at;
    const Paraboloid model = fit_paraboloid(spacing);
    for (int attempt = 0; attempt < 3; ++attempt) {
      const Point corner{reach, reach, reach};
      Peak trial{model.top_in({Paraboloid::clamped(difference(from, corner), function_->box),
                               Paraboloid::clamped(plus_scaled(from, 1, corner), function_->box)})};
      const double length = length_of(difference(trial.at, from));
      if (!(length > 0)) return;
      function_->heights({&trial.at, 1}, {&trial.height, 1});
      if (consider(trial)) {
        reach = std::max(reach, 2 * length);
        return;
      }
      if (length < spacing) return;
      reach = length / 4;
    }
  }

 private:
  bool consider(const Peak& point) {
    const bool is_better = point.height > best_.height && std::isfinite(point.height);
    if (is_better) best_ = point;
    return is_better;
  }

  Paraboloid fit_paraboloid(double spacing) {
    Paraboloid model{best_.at};
    for (const int axis : std::span(axes_).first(count_))
      model.centre[axis] =
          std::clamp(best_.at[axis], function_->box.lower[axis] + spacing, function_->box.upper[axis] - spacing);
    // The centre; its neighbours ahead and behind along each axis; and the points ahead along each pair of axes.
    std::array<Point, 10> points;
    points.fill(model.centre);
    std::size_t size = 1 + 2 * count_;
    for (int i = 0; i < count_; ++i) {
      points[1 + 2 * i][axes_[i]] += spacing;
      points[2 + 2 * i][axes_[i]] -= spacing;
      for (int j = 0; j < i; ++j, ++size) {
        points[size] = points[1 + 2 * j];
        points[size][axes_[i]] += spacing;
      }
    }
    std::array<double, 10> f{};
    function_->heights(std::span(points).first(size), std::span(f).first(size));
    double scale = 0;
    for (std::size_t k = 0; k < size; ++k) {
      consider({points[k], f[k]});
      scale = std::max(scale, std::abs(f[k]));
    }
    for (double& value : f) value = function_->is_norm ? value * std::abs(value / scale) : value;

    std::size_t pair = 1 + 2 * count_;
    for (int i = 0; i < count_; ++i) {
      const int a = axes_[i];
      model.slope[a] = (f[1 + 2 * i] - f[2 + 2 * i]) / (2 * spacing);
      model.curvature[a][a] = (f[1 + 2 * i] - f[0] + (f[2 + 2 * i] - f[0])) / (spacing * spacing);
      for (int j = 0; j < i; ++j)
        model.curvature[a][axes_[j]] = model.curvature[axes_[j]][a] =
            (f[pair++] - f[1 + 2 * i] - (f[1 + 2 * j] - f[0])) / (spacing * spacing);
    }
    return model;
  }

  const HeightFunction* function_;
  std::array<int, 3> axes_{};  ///< the axes along which the box has a width
  int count_ = 0;
  Peak best_;
};

}  // namespace

Peak climb(const HeightFunction& function, const Point& start, double spacing, double reach) {
  constexpr int most_steps = 60;
  constexpr double finest = 1e-5;  // at this spacing, truncation and rounding errors are both about 1e-10
  Climber climber(function, start);
  for (int step = 0; step < most_steps && climber.can_move(); ++step) {
    const Peak before = climber.best();
    climber.step(spacing, reach);
    const bool has_gained = climber.best().height - before.height > function.negligible;
    if (!has_gained && spacing == finest) break;
    const double moved = length_of(difference(climber.best().at, before.at));
    spacing = has_gained ? std::clamp(moved / 8, finest, 1e-2) : finest;
  }
  return climber.best();
}

}  // namespace lobatto
