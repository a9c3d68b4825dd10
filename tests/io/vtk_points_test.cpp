#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "io/vtk/points.h"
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

/// Unit squares in 4 columns and 3 rows, with the first column as a region of its own.
class ParallelPiecePoints : public testing::Test {
 protected:
  static Mesh squares() {
    MeshSource source;
    source.box = Box{.cells = {4, 3}, .upper = {4, 3, 0}, .shape = Shape::quadrilateral};
    return load_mesh(source, Communicator::world());
  }

  ParallelPiecePoints() {
    for (int cell = 0; cell < mesh.blocks[0].count; ++cell) regions[0].push_back(corner(cell)[0] < 0.5 ? 0 : 1);
  }

  Point corner(int cell) const { return bounding_box(mesh.blocks[0].coordinates_of(cell)).lower; }

  Mesh mesh = squares();
  Space space = make_space(mesh, 3);
  std::vector<std::vector<int>> regions{1};
};

TEST_F(ParallelPiecePoints, AreSharedWithinARegion) {
  EXPECT_EQ(PiecePoints(space, {}).count(), space.count);
  if (mesh.communicator.size() == 1) {
    EXPECT_EQ(PiecePoints(space, regions).count(), (4 + 10) * 10);
  }
}

TEST_F(ParallelPiecePoints, AverageOverAllRanksButNotOverRegions) {
  const PiecePoints points(space, regions);
  const Sampler lower_corner = [&](int, std::span<const Point> at) -> CellValues {
    return [this, values = std::vector<double>(2 * at.size())](int cell) mutable {
      for (std::size_t i = 0; i < values.size(); ++i) values[i] = corner(cell)[i % 2];
      return std::span<const double>(values);
    };
  };
  const std::vector<double> means = points.average(lower_corner, 2);
  std::vector<double> positions;
  points.stream(position_sampler(mesh), 3,
                [&](auto some) { positions.insert(positions.end(), some.begin(), some.end()); });
  ASSERT_EQ(std::ssize(positions), 3 * points.count());

  // The mean of the lower ends of those intervals from `first` to `last` that hold x.
  const auto expected = [](double x, double first, double last) {
    return (std::max(std::ceil(x - 1 - 1e-9), first) + std::min(std::floor(x + 1e-9), last)) / 2;
  };
  for (int cell = 0; cell < mesh.blocks[0].count; ++cell)
    for (const std::size_t point : points.of_cell(0, cell)) {
      EXPECT_NEAR(means[2 * point], regions[0][cell] == 0 ? 0 : expected(positions[3 * point], 1, 3), 1e-14);
      EXPECT_NEAR(means[2 * point + 1], expected(positions[3 * point + 1], 0, 2), 1e-14);
    }
}

}  // namespace
}  // namespace lobatto::vtk
