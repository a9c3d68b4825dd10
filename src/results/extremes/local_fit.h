#pragma once

#include <optional>
#include <span>
#include <vector>

#include "model/sampling/batch.h"
#include "results/extremes/climb.h"
#include "results/extremes/cube_interpolant.h"
#include "results/extremes/objective.h"

namespace lobatto {

/// Approximates the heights on one entity at a time, by interpolating the components that the field is a measure of.
/// The fit is exact for the solution itself, and for its gradient on a straight cell.
class LocalFit {
 public:
  /// The objective must outlive this.
  LocalFit(const Objective& objective, const EntityKind& kind, int degree);

  /// Fits this cell's entity. The other methods refer to the entity selected last.
  void select(int cell);

  /// A generous estimate of the error of the heights; 0 if that is below the objective's resolution.
  double error() const { return error_; }
  /// The error of the fitted components, divided by their range.
  double roughness() const;
  /// The highest of the points that were sampled.
  Peak best_sample() const;

  double operator()(const Point& in_cube) { return height_of(polynomial_(in_cube).data()); }

  /// An upper bound on the heights, from a control net of `pieces` pieces along each direction. Also computes net().
  double bound(int pieces);
  /// The heights of the control points, with x fastest.
  std::span<const double> net() const { return net_; }
  int net_size() const { return net_size_; }  ///< along a direction
  /// Whether the highest control point bounds the heights, as it does for a convex objective.
  bool net_bounds() const { return net_bounds_; }

 private:
  double height_of(const double* components) const {
    return count_ == 1 ? objective_->sign * *components : objective_->height(components);
  }
  double concave_bound(std::span<const double> controls, std::size_t top) const;

  const Objective* objective_;
  std::size_t count_;  ///< the number of components
  CubeInterpolant polynomial_;
  FieldSampler lattice_;
  std::optional<FieldSampler> checks_;
  std::span<const double> samples_;
  double miss_ = 0;
  double error_ = 0;
  std::vector<double> net_;
  int net_size_ = 0;
  bool net_bounds_;
};

}  // namespace lobatto
