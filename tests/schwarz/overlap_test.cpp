#include "solvers/schwarz/overlap.h"

#include <gtest/gtest.h>

#include <cmath>
#include <optional>
#include <set>

#include "basis/quadrature.h"
#include "space/scrambled_mesh.h"

namespace lobatto::test {
namespace {

/// [node][axis], as each node's owner has it.
std::vector<double> positions_of(const Space& space, const Space& grown) {
  const std::vector<Point> own = node_coordinates(space);
  std::vector<double> positions(std::size_t{3} * grown.count);
  for (int i = 0; i < 3 * space.owned_count; ++i) positions[i] = own[i / 3][i % 3];
  combine_shared(grown, std::span(positions), Combine::sum, 3);
  return positions;
}

/// The reference coordinates of a grown cell's nodes along a direction.
std::vector<double> grown_line(int degree) {
  std::vector<double> line;
  for (const Point& node : gauss_lobatto(degree + 1).points) line.push_back(node[0]);
  if (schwarz::overlap_layers(degree) == 0) return line;
  const double step = line[1];
  line.insert(line.begin(), -step);
  line.push_back(1 + step);
  return line;
}

/// Where a node of a grown unit cube must be, if the grid has it.
std::optional<Point> expected_position(const Grid& grid, std::span<const Point> corners,
                                       const std::vector<double>& line, std::size_t node) {
  const int dimension = dimension_of(grid.shapes[0]);
  Point position = corners[0];
  int outside = 0;
  for (int d = 0; d < dimension; ++d, node /= line.size()) {
    const double along = line[node % line.size()];
    outside += along < 0 || along > 1 ? 1 : 0;
    for (int i = 0; i < 3; ++i) position[i] += along * (corners[1 << d][i] - corners[0][i]);
  }
  for (int i = 0; i < dimension && grid.periods.empty(); ++i)
    if (std::abs(position[i] - grid.size[i] / 2.0) > grid.size[i] / 2.0 + 1e-12) return std::nullopt;
  return outside > 1 ? std::nullopt : std::optional(position);
}

/// The grid is periodic in every direction or in none.
void check_growth(const Grid& grid, int degree, unsigned seed) {
  SCOPED_TRACE(testing::Message() << name_of(grid.shapes[0]) << ", degree " << degree << ", seed " << seed);
  const Mesh mesh = scrambled_mesh(grid, Communicator::world().size(), seed);
  const Space space = make_space(mesh, degree);
  const schwarz::Overlap overlap = schwarz::grow_cells(space);
  const std::vector<double> positions = positions_of(space, *overlap.space);
  const std::set<int> shared(overlap.space->halo.nodes.begin(), overlap.space->halo.nodes.end());
  const std::vector<double> line = grown_line(degree);
  const CellBlock& block = mesh.blocks[0];
  const auto size = static_cast<std::size_t>(std::pow(line.size(), mesh.dimension));
  ASSERT_EQ(overlap.cell_nodes[0].size(), size * block.count);

  int misplaced = 0;
  int shared_by_inner_cells = 0;
  for (std::size_t entry = 0; entry < size * block.count; ++entry) {
    const auto cell = static_cast<int>(entry / size);
    const int node = overlap.cell_nodes[0][entry];
    const auto expected = expected_position(grid, block.coordinates_of(cell), line, entry % size);
    misplaced += expected.has_value() != (node >= 0) ? 1 : 0;
    if (!expected || node < 0) continue;
    for (int i = 0; i < 3; ++i) {
      const double error = positions[3 * node + i] - (*expected)[i];
      misplaced += std::abs(grid.periods.empty() ? error : std::remainder(error, grid.size[i])) > 1e-12 ? 1 : 0;
    }
    shared_by_inner_cells += cell >= block.partition_boundary_count && shared.contains(node) ? 1 : 0;
  }
  EXPECT_EQ(misplaced, 0);
  EXPECT_EQ(shared_by_inner_cells, 0);
}

TEST(ParallelOverlap, ContinuesTurnedCellsIntoTheirNeighbours) {
  for (const Grid& grid : {Grid{{7, 1, 1}, {Shape::line}}, Grid{{4, 9, 1}, {Shape::quadrilateral}},
                           Grid{{3, 2, 7}, {Shape::hexahedron}}, Grid{{1, 1, 1}, {Shape::hexahedron}}})
    for (const int degree : {2, 3, 4})
      for (const unsigned seed : {1, 2}) check_growth(grid, degree, seed);
}

TEST(ParallelOverlap, CrossesPeriodsHoweverShort) {
  const Grid squares{{1, 4, 1}, {Shape::quadrilateral}, {{{1, 0, 0}}, {{0, 4, 0}}}};
  const Grid cubes{{1, 2, 3}, {Shape::hexahedron}, {{{1, 0, 0}}, {{0, 2, 0}}, {{0, 0, 3}}}};
  for (const Grid& grid : {squares, cubes})
    for (const int degree : {3, 5})
      for (const unsigned seed : {1, 2}) check_growth(grid, degree, seed);
}

}  // namespace
}  // namespace lobatto::test
