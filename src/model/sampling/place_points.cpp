#include "model/sampling/place_points.h"

#include <fmt/core.h>

#include <algorithm>
#include <string>

#include "base/log.h"
#include "base/wording.h"
#include "model/sampling/describe.h"

namespace lobatto {
namespace {

/// Also shows a nonzero coordinate beyond the mesh's space dimension, since that may be why the point is outside.
std::string describe_given_point(const Mesh& mesh, const Point& at) {
  const bool is_in_space = std::all_of(at.begin() + mesh.space_dimension, at.end(), [](double x) { return x == 0; });
  return is_in_space ? describe_point(mesh, at) : fmt::format("({:.9g}, {:.9g}, {:.9g})", at[0], at[1], at[2]);
}

void refuse_outside(const Mesh& mesh, const PointTable& table, std::span<const Location> locations,
                    std::string_view what, std::int64_t outside) {
  const std::string cells = describe_cells(mesh);
  mesh.communicator.together([&] {
    const auto first = std::find_if_not(locations.begin(), locations.end(), std::mem_fn(&Location::found));
    if (first == locations.end()) return;
    const std::size_t point = first - locations.begin();
    const std::string others = outside == 1 ? "" : fmt::format(", and {} more after it", outside - 1);
    throw input_error(
        table.place_of(point),
        fmt::format("{} {} is outside the mesh{}", what, describe_given_point(mesh, table.positions[point]), others),
        fmt::format("The mesh has {}, after mesh.scale. Move the point, give its entry a `scale`, or pass over such "
                    "points with `outside: skip`.",
                    cells));
  });
}

}  // namespace

Point point_in_space(const Mesh& mesh, std::span<const double> coordinates, const Place& place, std::string_view what) {
  const int given = static_cast<int>(coordinates.size());
  const int needed = mesh.space_dimension;
  const auto is_zero = [](double coordinate) { return coordinate == 0; };
  if (given < needed || given > 3 || !std::all_of(coordinates.begin() + needed, coordinates.end(), is_zero))
    throw input_error(
        place, fmt::format("{} has {}, but the mesh lies in {}D space", what, counted(given, "coordinate"), needed),
        fmt::format("Write it as [{}].", std::string_view("x, y, z").substr(0, 3 * needed - 2)));
  Point point{};
  std::copy(coordinates.begin(), coordinates.end(), point.begin());
  return point;
}

PlacedPoints place_points(const PointLocator& locator, const PointTable& table, const Placing& placing) {
  const Mesh& mesh = locator.mesh();
  const std::vector<Location> locations = locator.locate(table.positions);
  std::array<std::int64_t, 3> counts{std::ssize(locations), 0, 0};
  auto& [total, outside, moved] = counts;
  double furthest = 0;
  for (const Location& location : locations) {
    outside += location.found() ? 0 : 1;
    moved += location.distance > 0 ? 1 : 0;
    furthest = std::max(furthest, location.distance);
  }
  mesh.communicator.reduce(std::span<std::int64_t>(counts), MPI_SUM);
  if (outside > 0 && !placing.skip_outside) refuse_outside(mesh, table, locations, placing.what, outside);

  const Place& place = table.place;
  const std::string where = place.line > 0 ? fmt::format("{}:{}", place.file, place.line) : place.file;
  if (outside > 0 && !placing.quiet)
    log::notice(fmt::format("{}: skipping {} of {} points, outside the mesh", where, outside, total));
  if (moved > 0 && !placing.quiet)
    log::notice(fmt::format("{}: moving {} of {} points onto the mesh, from at most {:.2g} outside it", where, moved,
                            total, mesh.communicator.max(furthest)));
  return {mesh.communicator, locations};
}

}  // namespace lobatto
