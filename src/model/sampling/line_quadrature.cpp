// The line is sampled evenly. Wherever two neighbouring samples lie in different cells, the interval between them is
// halved until the crossing is known to ten digits. That finds every cell and gap on the way, however thin.
#include "model/sampling/line_quadrature.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "base/log.h"
#include "basis/quadrature.h"
#include "mesh/geometry/vectors.h"
#include "model/sampling/describe.h"

namespace lobatto {
namespace {

constexpr int first_line_intervals = 64;
constexpr int line_halvings = 28;

/// Where the points of the line lie, by their fraction of its length.
using LineSamples = std::map<double, Location>;

Point point_of_line(const MeshLine& line, double fraction) {
  return {std::lerp(line.from[0], line.to[0], fraction), std::lerp(line.from[1], line.to[1], fraction),
          std::lerp(line.from[2], line.to[2], fraction)};
}

/// Leaves out the cells that are far from the line, since a search tree over the whole mesh would take long to build.
PointLocator locator_near(const Mesh& mesh, const MeshLine& line, const CellFilter& wanted) {
  const BoundingBox ends = bounding_box(std::array{line.from, line.to});
  return PointLocator(mesh, [&](int block, int cell) {
    const auto [lower, upper] = bounding_box(mesh.blocks[block].coordinates_of(cell));
    const double margin = length_of(difference(upper, lower)) / 2;
    for (int i = 0; i < mesh.space_dimension; ++i)
      if (lower[i] - margin > ends.upper[i] || upper[i] + margin < ends.lower[i]) return false;
    return !wanted || wanted(block, cell);
  });
}

Error line_outside(const Mesh& mesh, const MeshLine& line, double fraction) {
  return input_error(
      line.place,
      fmt::format("{} is outside the body at {}", line.what, describe_point(mesh, point_of_line(line, fraction))),
      "Keep `from`, `to` and all between them in the body, and in the report's groups if it has any. Coordinates are "
      "those after mesh.scale.");
}

/// Only rank 0 gives fractions. Collective.
std::vector<Location> locate_on_line(const PointLocator& locator, const MeshLine& line,
                                     std::span<const double> fractions) {
  std::vector<Point> points;
  for (const double fraction : fractions) points.push_back(point_of_line(line, fraction));
  std::vector<Location> locations = locator.locate(points);
  locator.mesh().communicator.together([&] {
    for (std::size_t i = 0; i < locations.size(); ++i)
      if (!locations[i].found()) throw line_outside(locator.mesh(), line, fractions[i]);
  });
  return locations;
}

/// The middles of the intervals in which the line enters another cell, or enters or leaves the mesh.
std::vector<double> crossings_of(const LineSamples& samples) {
  const auto piece_of = [](const Location& at) { return std::tuple(at.rank, at.block, at.cell, at.distance > 0); };
  std::vector<double> middles;
  for (auto sample = samples.begin(); sample != samples.end(); ++sample)
    if (const auto next = std::next(sample);
        next != samples.end() && piece_of(sample->second) != piece_of(next->second))
      middles.push_back((sample->first + next->first) / 2);
  return middles;
}

/// A line that runs along a faceted wall leaves the mesh at a shallow angle; one that crosses a gap leaves it steeply.
void refuse_gaps(const Mesh& mesh, const MeshLine& line, const LineSamples& samples) {
  const double length = length_of(difference(line.to, line.from));
  double last_inside = -1, furthest = 0, furthest_at = 0;
  for (const auto& [fraction, location] : samples) {
    if (location.distance > furthest) {
      furthest = location.distance;
      furthest_at = fraction;
    }
    if (location.distance > 0) continue;
    if (last_inside >= 0 && furthest > length * std::max(0.1 * (fraction - last_inside), 1e-7))
      throw line_outside(mesh, line, furthest_at);
    last_inside = fraction;
    furthest = 0;
  }
}

}  // namespace

LineQuadrature line_quadrature(const Mesh& mesh, const MeshLine& line, int count, const CellFilter& wanted) {
  const Communicator& communicator = mesh.communicator;
  const PointLocator locator = locator_near(mesh, line, wanted);
  LineSamples samples;
  std::vector<double> cuts;
  for (int i = 0; communicator.is_root() && i <= first_line_intervals; ++i)
    cuts.push_back(1.0 * i / first_line_intervals);
  for (int round = 0; round <= line_halvings; ++round) {
    const std::vector<Location> locations = locate_on_line(locator, line, cuts);
    for (std::size_t i = 0; i < cuts.size(); ++i) samples[cuts[i]] = locations[i];
    cuts = crossings_of(samples);
  }
  communicator.together([&] { refuse_gaps(mesh, line, samples); });

  std::vector<double> fractions, weights;
  if (communicator.is_root()) {
    const Quadrature rule = gauss_legendre(count);
    fractions = weights = {0};
    cuts.push_back(1);
    for (double start = 0; const double end : cuts) {
      for (int i = 0; i < count; ++i) {
        fractions.push_back(std::lerp(start, end, rule.points[i][0]));
        weights.push_back((end - start) * rule.weights[i]);
      }
      start = end;
    }
    fractions.push_back(1);
    weights.push_back(0);
  }
  const std::vector<Location> locations = locate_on_line(locator, line, fractions);
  double furthest = 0;
  for (const Location& location : locations) furthest = std::max(furthest, location.distance);
  if (furthest > 0)
    log::notice(fmt::format("{} is up to {:.2g} outside the mesh; it reads the nearest points", line.what, furthest));
  return {PlacedPoints(communicator, locations), std::move(fractions), std::move(weights)};
}

}  // namespace lobatto
