#include "model/points/point_paths.h"

#include <algorithm>
#include <cmath>

#include "mesh/geometry/vectors.h"
#include "mesh/search/placed_points.h"
#include "model/points/path_crossings.h"

namespace lobatto {
namespace {

/// The path within a step is approximated by this many chords.
constexpr int chords = 8;

/// With fewer steps between two nodes, the load along the path is uneven by more than 1% if nothing diffuses.
constexpr int steps_between_nodes = 6;

double extent_along(std::span<const Point> nodes, const Point& direction) {
  Interval extent;
  for (const Point& node : nodes) {
    const double along = dot(difference(node, nodes.front()), direction);
    extent = hull(extent, {along, along});
  }
  return extent.width();
}

}  // namespace

PointPaths::PointPaths(const Case& input, const CasePoints& points, const VariableRanges& ranges,
                       Diffusivity diffusivity)
    : points_(&points), diffusivity_(std::move(diffusivity)), degree_(input.degree.value) {
  for (const PointsEntry& entry : points.given()) {
    if (all_constant(entry.at)) continue;
    moving_.push_back(entry);
    if (!entry.source.skips_outside) continue;
    const std::vector<double> times = find_crossings(entry, points.boundary(), ranges);
    crossings_.insert(crossings_.end(), times.begin(), times.end());
  }
  std::sort(crossings_.begin(), crossings_.end());
}

std::optional<double> PointPaths::first_break(double from, double to) const {
  const auto next = std::upper_bound(crossings_.begin(), crossings_.end(), from);
  return next != crossings_.end() && *next <= to ? std::optional(*next) : std::nullopt;
}

bool PointPaths::jumps_within(double from, double to) const { return first_break(from, to).has_value(); }

double PointPaths::longest_step(double from, double to) const {
  const Mesh& mesh = points_->mesh();
  const std::vector<double> times = evenly_spaced(from, to, chords);
  std::vector<Point> positions;
  std::vector<double> motions;  // six numbers for each position: its coordinates and the velocity there
  for (const PointsEntry& entry : moving_)
    for (int i = 0; i < chords && mesh.communicator.is_root(); ++i) {
      const Point at = position_at(entry, times[i]);
      const Point velocity = plus_scaled({}, chords / (to - from), difference(position_at(entry, times[i + 1]), at));
      if (!std::isnormal(length_of(velocity))) continue;
      positions.push_back(at);
      motions.insert(motions.end(), {at[0], at[1], at[2], velocity[0], velocity[1], velocity[2]});
    }

  const PlacedPoints placed(mesh.communicator, points_->locator().locate(positions));
  motions = placed.to_owners(motions, 6);
  double longest = to - from;
  const double* motion = motions.data();
  for (const PlacedPoints::Held& place : placed.held()) {
    const Point at{motion[0], motion[1], motion[2]}, velocity{motion[3], motion[4], motion[5]};
    motion += 6;
    const double square = dot(velocity, velocity);
    const double crossing = extent_along(mesh.blocks[place.block].coordinates_of(place.cell), velocity) / square;
    // Over a shorter time than this, the solution diffuses further than the point moves, which evens out the load.
    const double spreading = diffusivity_(place.block, place.cell, at) / square;
    const double limit = std::fmax(crossing / (steps_between_nodes * degree_), spreading);
    if (crossing > 0) longest = std::min(longest, limit);
  }
  return mesh.communicator.min(longest);
}

}  // namespace lobatto
