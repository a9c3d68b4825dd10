#pragma once

#include <functional>

#include "mesh/locate.h"
#include "problem/case/case.h"
#include "solvers/time/forcing.h"

namespace lobatto {

/// The paths of a case's moving points. A step feels a point only where it is at the stages, so steps must be short
/// enough to leave an even trail, and must end where a point enters or leaves the mesh.
class PointPaths final : public Forcing {
 public:
  /// The least rate, as an area per time, at which the solution spreads at a place in a cell.
  using Diffusivity = std::function<double(int block, int cell, const Point& at)>;

  /// The locator must outlive this.
  PointPaths(const Case& input, const PointLocator& locator, Diffusivity diffusivity);

  std::optional<double> first_break(double from, double to) const override;
  bool jumps_within(double from, double to) const override;
  double longest_step(double from, double to) const override;

 private:
  /// Whether the point is in the mesh at each of these times.
  std::vector<int> presence(const PointsEntry& entry, const std::vector<double>& times) const;
  std::optional<double> first_crossing(const PointsEntry& entry, double from, double to) const;

  const PointLocator* locator_;
  Diffusivity diffusivity_;
  int degree_;
  std::vector<PointsEntry> moving_;
  double smallest_cell_;
};

}  // namespace lobatto
