#include "model/fields/turned_field.h"

#include <algorithm>
#include <array>
#include <utility>

#include "mesh/geometry/vectors.h"
#include "model/fields/solution_sampler.h"

namespace lobatto {
namespace {

Point mean_of_points(std::span<const Point> points) {
  Point mean{};
  for (const Point& point : points) mean = plus_scaled(mean, 1 / static_cast<double>(points.size()), point);
  return mean;
}

/// `values` is [point][component], at the sampler's points.
void turn_samples(const CylindricalAxes& axes, const Mesh& mesh, SolutionSampler& solution, std::span<Lanes> values) {
  const std::span<const Lanes> positions = solution.map().positions();
  const std::size_t count = values.size() / solution.point_count();
  std::array<double, Measure::most_components> numbers{};
  for (int lane = 0; lane < lane_count; ++lane) {
    const Point centre = mean_of_points(mesh.blocks[solution.block()].coordinates_of(solution.cells()[lane]));
    for (std::size_t point = 0; point < solution.point_count(); ++point) {
      const Lanes* at = &positions[3 * point];
      for (std::size_t i = 0; i < count; ++i) numbers[i] = values[point * count + i].lane[lane];
      turn_components(axes.directions_at({at[0].lane[lane], at[1].lane[lane], at[2].lane[lane]}, centre),
                      std::span(numbers).first(count));
      for (std::size_t i = 0; i < count; ++i) values[point * count + i].lane[lane] = numbers[i];
    }
  }
}

}  // namespace

void turn_components(const Directions& directions, std::span<double> components) {
  const std::span<double> c = components;
  if (c.size() == 3) {
    const Point vector{c[0], c[1], c[2]};
    for (int i = 0; i < 3; ++i) c[i] = dot(directions[i], vector);
    return;
  }
  const std::array<Point, 3> rows{{{c[0], c[3], c[5]}, {c[3], c[1], c[4]}, {c[5], c[4], c[2]}}};
  for (int i = 0; i < 3; ++i) {
    const Point image{dot(rows[0], directions[i]), dot(rows[1], directions[i]), dot(rows[2], directions[i])};
    c[i] = dot(directions[i], image);
    c[3 + i] = dot(directions[(i + 1) % 3], image);
  }
}

Field turned_field(Field field, const CylindricalAxes& axes, const Mesh& mesh) {
  if (field.measure ? field.measure->kind != Measure::Kind::component : field.components == 1) return field;
  field.compute = [plain = std::move(field.compute), axes, &mesh](SolutionSampler& solution, std::span<Lanes> result) {
    if (plain) {
      plain(solution, result);
    } else {
      std::ranges::copy(solution.values(), result.begin());
    }
    turn_samples(axes, mesh, solution, result);
  };
  // Like a gradient, it is no polynomial of the element, and on the axis it differs from cell to cell.
  field.needs_gradient = true;
  return field;
}

}  // namespace lobatto
