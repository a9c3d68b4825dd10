#include "model/points/path_boundary.h"

#include <algorithm>
#include <cmath>

#include "mesh/check/touch/surface.h"
#include "mesh/geometry/cell_map.h"
#include "mesh/geometry/vectors.h"
#include "mesh/read/assemble/steps.h"

namespace lobatto {
namespace {

using Slack = PathBoundary::Slack;

/// Facets that turn by more than 50 degrees meet at a crease.
constexpr double crease_sine = 0.77;

Slack wider_slack(const Slack& a, const Slack& b) {
  return {std::max(a.distance, b.distance), std::max(a.sine, b.sine)};
}

/// The slack at one vertex, from the facets around it.
Slack slack_among(std::span<const touch::Facets::Corner> corners) {
  Slack slack;
  for (const touch::Facets::Corner& corner : corners) {
    const touch::Facet& facet = *corner.facet;
    double turn = 0;
    for (const touch::Facets::Corner& other : corners) {
      const auto& [first, second] = other.facet->tangents;
      const double sine = std::hypot(length_of(facet.normal_part(first)), length_of(facet.normal_part(second)));
      if (sine < crease_sine && dot(facet.outward, other.facet->outward) >= 0) turn = std::max(turn, sine);
    }
    // An arc rises above its chord by an eighth of the chord's length times the angle that it turns; this allows twice
    // as much. A curved facet misses the true surface by a small fraction of its own sag.
    const double rise = facet.is_straight() ? facet.longest_edge() * turn / 4 : facet.sag / 4;
    const double rounding = 1e-3 * facet.width + 2e-7 * length_of(facet.centre);
    slack = wider_slack(slack, {.distance = rise + rounding, .sine = 0.01 + (facet.is_straight() ? turn : 0.2)});
  }
  return slack;
}

}  // namespace

Point position_at(const PointsEntry& entry, double time) {
  Point at{};
  for (std::size_t i = 0; i < entry.at.size(); ++i) at[i] = entry.source.scale * entry.at[i]({}, time);
  return at;
}

PathBoundary::PathBoundary(const Mesh& mesh, double duration)
    : locator_(mesh, {}, reach), time_increment_(1e-8 * duration), level_(bounding_box(mesh).lower) {
  const auto connections = slices::connections_of(mesh);
  const touch::Surface surface(mesh, connections.topology, connections.outer_faces);
  for (std::int32_t vertex = 0; vertex < std::ssize(mesh.global_vertices); ++vertex) {
    const Slack slack = slack_among(surface.outer_faces().around(vertex));
    slacks_.push_back(surface.fills_space() ? slack : wider_slack(slack, slack_among(surface.facets().around(vertex))));
  }
  const auto is_on_surface = [&](std::int32_t vertex) { return slacks_[vertex].sine > 0; };
  for (int block = 0; block < std::ssize(mesh.blocks); ++block)
    for (int cell = 0; cell < mesh.blocks[block].count; ++cell)
      if (std::ranges::any_of(mesh.blocks[block].vertices_of(cell), is_on_surface)) cells_.push_back({block, cell});
}

Point PathBoundary::on_level(Point at) const {
  for (int i = mesh().space_dimension; i < 3; ++i) at[i] = level_[i];
  return at;
}

PathStatus PathBoundary::status_at(const PointsEntry& entry, double time, const Location& location) const {
  if (location.distance == 0) return PathStatus::active;
  const CellBlock& block = mesh().blocks[location.block];
  Slack slack;
  for (const std::int32_t vertex : block.vertices_of(location.cell)) slack = wider_slack(slack, slacks_[vertex]);
  const std::span<const Point> nodes = block.coordinates_of(location.cell);
  CellMap map(block.shape, block.order);
  map.select(nodes);
  const Point at = position_at(entry, time);
  const Point away = difference(difference(on_level(at), nodes[0]), map(location.reference).offset);
  const double noise = 1e-8 * length_of(map.centre());  // the error of the nearest point in the cell

  // The path may have a corner or a jump on one side of this time.
  const auto runs_along = [&](double other_time) {
    const Point way = difference(position_at(entry, other_time), at);
    return std::abs(dot(way, away)) <= (slack.sine * location.distance + noise) * length_of(way);
  };
  if (!runs_along(time + time_increment_) && !runs_along(time - time_increment_)) return PathStatus::inactive;
  return location.distance <= slack.distance ? PathStatus::active : PathStatus::near_surface;
}

std::vector<PathStatus> PathBoundary::status(const PointsEntry& entry, std::span<const double> times,
                                             std::span<const Location> locations) const {
  const Communicator& communicator = mesh().communicator;
  std::vector<int> found(times.size());
  for (std::size_t i = 0; i < times.size(); ++i)
    if (locations[i].rank == communicator.rank()) found[i] = static_cast<int>(status_at(entry, times[i], locations[i]));
  communicator.reduce(std::span(found), MPI_MAX);
  std::vector<PathStatus> all(found.size());
  std::ranges::transform(found, all.begin(), [](int one) { return static_cast<PathStatus>(one); });
  return all;
}

std::vector<PathStatus> PathBoundary::status(const PointsEntry& entry, std::span<const double> times) const {
  std::vector<Point> positions;
  if (mesh().communicator.is_root())
    for (const double time : times) positions.push_back(position_at(entry, time));
  std::vector<Location> locations = locator_.locate(positions);
  mesh().communicator.broadcast(locations);
  return status(entry, times, locations);
}

}  // namespace lobatto
