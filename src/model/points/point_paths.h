#pragma once

#include <functional>

#include "expression/features/sweep.h"
#include "model/points/case_points.h"
#include "solvers/time/forcing.h"

namespace lobatto {

/// Limits the time steps for a case's moving points. A step sees a point only at the stage times, so steps must be
/// short enough to spread its load evenly along the path, and must end where a point enters or leaves the mesh.
class PointPaths final : public Forcing {
 public:
  /// The smallest diffusivity, an area per time, at a position in a cell.
  using Diffusivity = std::function<double(int block, int cell, const Point& at)>;

  /// The points must outlive this. Collective.
  PointPaths(const Case& input, const CasePoints& points, const VariableRanges& ranges, Diffusivity diffusivity);

  std::optional<double> first_break(double from, double to) const override;
  bool jumps_within(double from, double to) const override;
  double longest_step(double from, double to) const override;

 private:
  const CasePoints* points_;
  Diffusivity diffusivity_;
  int degree_;
  std::vector<PointsEntry> moving_;
  std::vector<double> crossings_;  ///< the times at which a point enters or leaves the mesh, ascending
};

}  // namespace lobatto
