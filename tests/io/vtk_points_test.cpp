#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "io/vtk/point_values.h"
#include "mesh/geometry/geometry.h"
#include "mesh/load/load_mesh.h"

namespace lobatto::vtk {
namespace {

/// The point of the layout that stands for a node of the element.
Point point_of(const CellLayout& layout, int node) {
  return layout.points.at(std::find(layout.nodes.begin(), layout.nodes.end(), node) - layout.nodes.begin());
}

// However two cells meet, a node that they share must stand for the same equispaced point in both.
TEST(CellLayout, AgreesWithThatOfEachFace) {
  for (const Shape shape :
       {Shape::triangle, Shape::quadrilateral, Shape::tetrahedron, Shape::hexahedron, Shape::prism, Shape::pyramid})
    for (int order = 1; order <= max_degree(shape); ++order) {
      const CellLayout layout = cell_layout(shape, order);
      for (int dimension = 1; dimension < dimension_of(shape); ++dimension)
        for (SubEntity entity : reference_cell(shape).entities[dimension]) {
          if (shape == Shape::pyramid && entity.shape == Shape::triangle) continue;  // its points are its own
          std::reverse(entity.vertices.begin(), entity.vertices.end());
          const std::vector<int> nodes = nodes_on(lagrange_element(shape, order), entity);
          const CellLayout own = cell_layout(entity.shape, order);
          for (std::size_t i = 0; i < own.points.size(); ++i) {
            const Point gap =
                difference(point_of(layout, nodes[own.nodes[i]]), point_in_cell(shape, entity, own.points[i]));
            ASSERT_LT(dot(gap, gap), 1e-28) << name_of(shape) << " of order " << order;
          }
        }
    }
}

/// Unit squares in enough columns and rows for several chunks, with the first column as a region of its own.
class ParallelPiecePoints : public testing::Test {
 protected:
  static constexpr int columns = 131, rows = 67;

  static Mesh squares() {
    MeshSource source;
    source.box = Box{.cells = {columns, rows}, .upper = {columns, rows, 0}, .shape = Shape::quadrilateral};
    return load_mesh(source, Communicator::world());
  }

  ParallelPiecePoints() {
    for (int cell = 0; cell < mesh.blocks[0].count; ++cell) regions[0].push_back(corner(cell)[0] < 0.5 ? 0 : 1);
  }

  Point corner(int cell) const { return bounding_box(mesh.blocks[0].coordinates_of(cell)).lower; }

  /// The x and y of value_at(cell, reference point).
  static Sampler sampler_of(const std::function<Point(int, const Point&)>& value_at) {
    return [value_at](int, std::span<const Point> at) -> CellValues {
      return [value_at, at, values = std::vector<Lanes>(2 * at.size())](const LaneCells& cells) mutable {
        for (std::size_t i = 0; i < values.size(); ++i)
          for (int lane = 0; lane < lane_count; ++lane) values[i].lane[lane] = value_at(cells[lane], at[i / 2])[i % 2];
        return std::span<const Lanes>(values);
      };
    };
  }

  Point position(int cell, const Point& at) const {
    return GeometryMap(Shape::quadrilateral, 1, {&at, 1}).position(mesh.blocks[0].coordinates_of(cell), 0);
  }

  /// Calls visit(cell, reference point, point) for each point of each cell.
  static void for_each_point(const PiecePoints& points, const std::function<void(int, const Point&, int)>& visit) {
    const std::vector<Point>& at = points.layout(0).points;
    for (const Chunk& chunk : points.chunks())
      for (std::size_t entry = 0; entry < chunk.slots.size(); ++entry)
        visit(chunk.first_cell + static_cast<int>(entry / at.size()), at[entry % at.size()],
              chunk.points[chunk.slots[entry]]);
  }

  Mesh mesh = squares();
  Space space = make_space(mesh, 3);
  std::vector<std::vector<int>> regions{1};
};

TEST_F(ParallelPiecePoints, AreSharedWithinARegion) {
  for (const bool tells_places_apart : {false, true}) {
    EXPECT_EQ(PiecePoints(space, {}, tells_places_apart).count(), space.count);
    if (mesh.communicator.size() == 1) {
      EXPECT_EQ(PiecePoints(space, regions, tells_places_apart).count(), (3 * columns + 2) * (3 * rows + 1));
    }
  }
}

TEST_F(ParallelPiecePoints, AreNumberedAsTheCellsReachThem) {
  const PiecePoints points(space, regions, false);
  ASSERT_GT(points.chunks().size(), 1);
  PointSampler sampler(points, sampler_of([&](int cell, const Point& at) { return position(cell, at); }), 2);
  std::vector<double> positions(std::size_t{2} * points.count());
  constexpr int stride = 1237;
  for (int first = 0; first < points.count(); first += stride)
    sampler.sample(first, std::min(first + stride, points.count()), &positions[std::size_t{2} * first]);
  EXPECT_TRUE(std::equal(positions.begin(), positions.end(), sampler.sample().numbers.get()));
  int next = 0;
  for_each_point(points, [&](int cell, const Point& at, std::size_t point) {
    ASSERT_LE(point, next);
    next = std::max(next, static_cast<int>(point) + 1);
    for (int i = 0; i < 2; ++i) ASSERT_NEAR(positions[2 * point + i], position(cell, at)[i], 1e-13);
  });
}

TEST_F(ParallelPiecePoints, AverageOverAllRanksButNotOverRegions) {
  const PiecePoints points(space, regions, false);
  PointValues sums = PointSampler(points, sampler_of([&](int cell, const Point&) { return corner(cell); }), 2).sum();
  add_neighbours(points, sums);
  std::vector<double> means(std::size_t{2} * points.count());
  sums.copy(0, points.count(), 0, 2, means.data());

  // The mean of the lower ends of those intervals from `first` to `last` that hold x.
  const auto expected = [](double x, double first, double last) {
    return (std::max(std::ceil(x - 1 - 1e-9), first) + std::min(std::floor(x + 1e-9), last)) / 2;
  };
  for_each_point(points, [&](int cell, const Point& at, std::size_t point) {
    const auto [x, y, z] = position(cell, at);
    ASSERT_NEAR(means[2 * point], regions[0][cell] == 0 ? 0 : expected(x, 1, columns - 1), 1e-13);
    ASSERT_NEAR(means[2 * point + 1], expected(y, 0, rows - 1), 1e-13);
  });
}

}  // namespace
}  // namespace lobatto::vtk
