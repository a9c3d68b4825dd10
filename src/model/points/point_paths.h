#pragma once

#include <functional>

#include "expression/features/sweep.h"
#include "model/points/case_points.h"
#include "solvers/time/forcing.h"

namespace lobatto {

/// The paths of a case's moving points. A step feels a point only where it is at the stages, so steps must be short
/// enough to leave an even trail, and must end where a point enters or leaves the mesh.
class PointPaths final : public Forcing {
 public:
  /// The least rate, as an area per time, at which the solution spreads at a place in a cell.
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
