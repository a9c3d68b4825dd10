#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "fixture.h"
#include "mesh/geometry/cell_map.h"
#include "mesh/geometry/vectors.h"
#include "model/sampling/place_points.h"

namespace lobatto::test {
namespace {

class ParallelLocating : public testing::TestWithParam<Grid> {
 protected:
  static int dimension() { return dimension_of(GetParam().shapes[0]); }

  /// In [0, 2]^d, different on each rank. Many are on faces, edges and vertices. The last of several ranks has none.
  static std::vector<Point> scattered(int count) {
    const Communicator world = Communicator::world();
    std::mt19937 random(world.rank());
    std::vector<Point> points(world.rank() == 2 ? 0 : count);
    for (Point& point : points)
      for (int i = 0; i < dimension(); ++i)
        point[i] = random() % 2 == 0 ? 0.5 * static_cast<double>(random() % 5)
                                     : std::uniform_real_distribution<double>(0, 2)(random);
    return points;
  }

  /// Bends no line or plane out of its own space.
  static Point wavy(const Point& at) {
    Point image = at;
    for (int i = 0; i < dimension(); ++i) {
      const double across = at[(i + 1) % dimension()];
      image[i] += 0.15 * across * (2 - across) + 0.05 * at[i] * across;
    }
    return image;
  }
};

std::vector<double> held_positions(const Mesh& mesh, const PlacedPoints& placed) {
  std::vector<double> positions;
  for (const auto& [block, cell, reference] : placed.held()) {
    const CellBlock& cells = mesh.blocks[block];
    EXPECT_LT(length_of(difference(clamped_to_cell(cells.shape, reference), reference)), 1e-15);
    const Point at = GeometryMap(cells.shape, cells.order, {&reference, 1}).position(cells.coordinates_of(cell), 0);
    positions.insert(positions.end(), at.begin(), at.end());
  }
  return positions;
}

void expect_each_found_once(const Mesh& mesh, const std::vector<Point>& points, double tolerance) {
  const std::vector<Location> locations = PointLocator(mesh).locate(points);
  const PlacedPoints placed(mesh.communicator, locations);
  EXPECT_EQ(mesh.communicator.sum(std::ssize(placed.held())), mesh.communicator.sum(std::ssize(points)));
  const std::vector<double> back = placed.to_requesters(held_positions(mesh, placed), 3);
  for (std::size_t i = 0; i < points.size(); ++i) {
    EXPECT_EQ(locations[i].distance, 0);
    EXPECT_LE(length_of(difference({back[3 * i], back[3 * i + 1], back[3 * i + 2]}, points[i])), tolerance);
  }
}

TEST_P(ParallelLocating, EachPointIsFoundOnceInStraightAndCurvedCells) {
  std::vector<Point> points = scattered(300);
  expect_each_found_once(make_mesh({GetParam()}), points, 1e-14);
  std::transform(points.begin(), points.end(), points.begin(), wavy);
  for (const int order : {2, 3, 4}) expect_each_found_once(make_mesh({GetParam(), wavy, order}), points, 1e-13);
}

TEST_P(ParallelLocating, AMeshMayBeTinyOrFarAway) {
  for (const auto& [scale, shift] : {std::pair{1e-9, 0.0}, {1.0, 5e6}}) {
    const Map move = [scale = scale, shift = shift](const Point& at) { return plus_scaled({shift}, scale, wavy(at)); };
    std::vector<Point> points = scattered(100);
    std::transform(points.begin(), points.end(), points.begin(), move);
    expect_each_found_once(make_mesh({GetParam(), move, 2}), points, 1e-13 * scale + 2e-15 * shift);
  }
}

TEST_P(ParallelLocating, SurfacesAndSpaceCurvesHoldPoints) {
  if (dimension() == 3) return;
  const Map lift = [](const Point& at) { return Point{at[0], at[1], 0.2 * at[0] * (at[0] - at[1])}; };
  std::vector<Point> points = scattered(100);
  std::transform(points.begin(), points.end(), points.begin(), lift);
  expect_each_found_once(make_mesh({GetParam(), lift, 2, 3}), points, 1e-13);
}

TEST_P(ParallelLocating, TheFirstCellOfTheFileWinsASharedPoint) {
  const Mesh mesh = make_mesh({GetParam()});
  Point middle{};
  std::fill_n(middle.begin(), dimension(), 1);
  std::int64_t first = INT64_MAX;
  for (const CellBlock& block : mesh.blocks)
    for (int cell = 0; cell < block.count; ++cell)
      if (const auto nodes = block.coordinates_of(cell); std::count(nodes.begin(), nodes.end(), middle) > 0)
        first = std::min(first, block.source_ids[cell]);
  first = mesh.communicator.min(first);
  const PlacedPoints placed(mesh.communicator, PointLocator(mesh).locate({&middle, 1}));
  for (const PlacedPoints::Held& held : placed.held()) EXPECT_EQ(mesh.blocks[held.block].source_ids[held.cell], first);
}

TEST_P(ParallelLocating, PointsJustOutsideGoToTheNearestPlace) {
  const Mesh mesh = make_mesh({GetParam()});
  std::vector<Point> points = scattered(200);
  for (Point& point : points)
    for (double& coordinate : std::span(point).first(dimension())) coordinate = 1 + 1.005 * (coordinate - 1);
  const PlacedPoints placed(mesh.communicator, PointLocator(mesh).locate(points));
  const std::vector<double> back = placed.to_requesters(held_positions(mesh, placed), 3);
  for (std::size_t i = 0; i < back.size(); ++i) EXPECT_NEAR(back[i], std::clamp(points[i / 3][i % 3], 0.0, 2.0), 1e-8);
}

TEST_P(ParallelLocating, APointOutsideNamesItsRowOrIsSkipped) {
  const Mesh mesh = make_mesh({GetParam()});
  const int rank = mesh.communicator.rank();
  PointTable table;
  table.place = {"points.csv"};
  table.positions = {{0.5}, {2.5}, {1.5}, {NAN}};
  table.lines = {10 * rank + 2, 10 * rank + 4, 10 * rank + 5, 10 * rank + 6};
  const PointLocator locator(mesh);
  EXPECT_THAT(error_of([&] { place_points(locator, table); }),
              testing::StartsWith("points.csv:4: error: the point (2.5"));

  const PlacedPoints placed = place_points(locator, table, {.skip_outside = true, .quiet = true});
  const std::vector<double> sent = placed.to_owners(std::vector<double>{0.5, 2.5, 1.5, 0});
  const std::vector<double> positions = held_positions(mesh, placed);
  for (std::size_t i = 0; i < sent.size(); ++i) EXPECT_NEAR(sent[i], positions[3 * i], 1e-14);
  EXPECT_THAT(placed.to_requesters(sent), testing::ElementsAre(0.5, testing::IsNan(), 1.5, testing::IsNan()));
}

INSTANTIATE_TEST_SUITE_P(Shapes, ParallelLocating, testing::ValuesIn(all_grids()),
                         [](const auto& entry) { return name_of(entry.param); });

}  // namespace
}  // namespace lobatto::test
