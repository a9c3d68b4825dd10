#include "problem/points/point_paths.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "mesh/placed_points.h"
#include "mesh/vectors.h"
#include "problem/features/interval.h"

namespace lobatto {
namespace {

/// Enough to measure a path that the steps resolve.
constexpr int chords = 8;

/// With fewer steps between two nodes, a trail that does not spread is uneven by more than 1%.
constexpr int steps_between_nodes = 6;

Point position_at(const PointsEntry& entry, double time) {
  Point at{};
  for (std::size_t i = 0; i < entry.at.size(); ++i) at[i] = entry.source.scale * entry.at[i]({}, time);
  return at;
}

std::vector<double> evenly_spaced(double from, double to, int intervals) {
  std::vector<double> times(intervals + 1);
  for (int i = 0; i <= intervals; ++i) times[i] = std::lerp(from, to, 1.0 * i / intervals);
  return times;
}

double travel_of(const PointsEntry& entry, double from, double to) {
  const std::vector<double> times = evenly_spaced(from, to, chords);
  double travel = 0;
  for (int i = 0; i < chords; ++i)
    travel += length_of(difference(position_at(entry, times[i + 1]), position_at(entry, times[i])));
  return travel;
}

double extent_along(std::span<const Point> nodes, const Point& direction) {
  Interval extent;
  for (const Point& node : nodes) {
    const double along = dot(difference(node, nodes.front()), direction);
    extent = hull(extent, {along, along});
  }
  return extent.width();
}

}  // namespace

PointPaths::PointPaths(const Case& input, const PointLocator& locator, Diffusivity diffusivity)
    : locator_(&locator), diffusivity_(std::move(diffusivity)), degree_(input.degree.value) {
  for (const PointsEntry& entry : input.points)
    if (!all_constant(entry.at)) moving_.push_back(entry);
  double smallest = std::numeric_limits<double>::infinity();
  for (const CellBlock& block : locator.mesh().blocks)
    for (int cell = 0; cell < block.count; ++cell)
      smallest = std::min(smallest,
                          length_of(difference(block.coordinates_of(cell).front(), block.coordinates_of(cell).back())));
  smallest_cell_ = locator.mesh().communicator.min(smallest);
}

std::vector<int> PointPaths::presence(const PointsEntry& entry, const std::vector<double>& times) const {
  const Communicator& communicator = locator_->mesh().communicator;
  std::vector<Point> places;
  for (std::size_t i = 0; i < times.size() && communicator.is_root(); ++i)
    places.push_back(position_at(entry, times[i]));
  std::vector<int> found;
  for (const Location& location : locator_->locate(places)) found.push_back(location.found());
  communicator.broadcast(found);
  return found;
}

std::optional<double> PointPaths::first_crossing(const PointsEntry& entry, double from, double to) const {
  const double travel = travel_of(entry, from, to);
  if (!entry.source.skips_outside || !std::isfinite(travel)) return std::nullopt;
  for (int intervals = static_cast<int>(std::clamp(4 * travel / smallest_cell_, 1.0, 1e5));; intervals = 32) {
    const std::vector<double> times = evenly_spaced(from, to, intervals);
    const std::vector<int> found = presence(entry, times);
    const auto last = std::adjacent_find(found.begin(), found.end(), std::not_equal_to());
    if (last == found.end()) return std::nullopt;
    from = times[last - found.begin()];
    to = times[last - found.begin() + 1];
    if (to - from <= 1e-13 * to) return to;
  }
}

std::optional<double> PointPaths::first_break(double from, double to) const {
  std::optional<double> first;
  for (const PointsEntry& entry : moving_)
    if (const std::optional<double> crossing = first_crossing(entry, from, first.value_or(to))) first = crossing;
  return first;
}

bool PointPaths::jumps_within(double from, double to) const {
  return std::any_of(moving_.begin(), moving_.end(), [&](const PointsEntry& entry) {
    if (!entry.source.skips_outside) return false;
    const std::vector<int> found = presence(entry, {from, to});
    return found[0] != found[1];
  });
}

double PointPaths::longest_step(double from, double to) const {
  const Mesh& mesh = locator_->mesh();
  const std::vector<double> times = evenly_spaced(from, to, chords);
  std::vector<Point> places;
  std::vector<double> motions;  // each a place and the velocity there
  for (const PointsEntry& entry : moving_)
    for (int i = 0; i < chords && mesh.communicator.is_root(); ++i) {
      const Point at = position_at(entry, times[i]);
      const Point velocity = plus_scaled({}, chords / (to - from), difference(position_at(entry, times[i + 1]), at));
      if (!std::isnormal(length_of(velocity))) continue;
      places.push_back(at);
      motions.insert(motions.end(), {at[0], at[1], at[2], velocity[0], velocity[1], velocity[2]});
    }

  const PlacedPoints placed(mesh.communicator, locator_->locate(places));
  motions = placed.to_holders(motions, 6);
  double longest = to - from;
  const double* motion = motions.data();
  for (const PlacedPoints::Held& place : placed.held()) {
    const Point at{motion[0], motion[1], motion[2]}, velocity{motion[3], motion[4], motion[5]};
    motion += 6;
    const double square = dot(velocity, velocity);
    const double crossing = extent_along(mesh.blocks[place.block].coordinates_of(place.cell), velocity) / square;
    // In a shorter time than this, the heat spreads further than the point moves, and evens the trail out by itself.
    const double spreading = diffusivity_(place.block, place.cell, at) / square;
    const double limit = std::fmax(crossing / (steps_between_nodes * degree_), spreading);
    if (crossing > 0) longest = std::min(longest, limit);
  }
  return mesh.communicator.min(longest);
}

}  // namespace lobatto
