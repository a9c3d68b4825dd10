#include "space/space.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "basis/element.h"
#include "scrambled_mesh.h"

namespace lobatto::test {
namespace {

template <class T>
std::vector<T> from_all_ranks(const std::vector<T>& mine) {
  const Communicator world = Communicator::world();
  std::vector<T> all;
  for (int rank = 0; rank < world.size(); ++rank) {
    std::vector<T> part = mine;
    world.broadcast(part, rank);
    all.insert(all.end(), part.begin(), part.end());
  }
  return all;
}

using Spot = std::array<std::int64_t, 3>;

/// The same for points that coincide, directly or across periods.
Spot spot_of(const Point& point, const Grid& grid) {
  constexpr double resolution = 1e7 * 9 * 5 * 7;  // so that simple fractions lie far from a rounding boundary
  const auto rounded = [](const Point& p) {
    return Spot{std::llround(p[0] * resolution), std::llround(p[1] * resolution), std::llround(p[2] * resolution)};
  };
  Spot spot = rounded(point);
  for (const Period& period : grid.periods) {
    if (period.quarter_turn && spot[1] == 0) std::swap(spot[0], spot[1]);
    for (int axis = 0; axis < 3; ++axis)
      if (period.shift[axis] != 0) spot[axis] %= rounded(period.shift)[axis];
  }
  return spot;
}

/// Calls visit(block, cell, the cell's nodes).
template <class Visitor>
void for_each_cell(const Space& space, Visitor visit) {
  for (std::size_t index = 0; index < space.cell_nodes.size(); ++index) {
    const CellBlock& block = space.mesh->blocks[index];
    const std::size_t size = lagrange_element(block.shape, space.degree).size();
    for (int cell = 0; cell < block.count; ++cell)
      visit(block, cell, std::span(space.cell_nodes[index]).subspan(cell * size, size));
  }
}

Point position(const CellBlock& block, int cell, const Point& reference) {
  const std::vector<double> weights = lagrange_element(block.shape, 1).tabulate({&reference, 1}).values;
  Point point{};
  for (std::size_t corner = 0; corner < weights.size(); ++corner)
    for (int axis = 0; axis < 3; ++axis) point[axis] += weights[corner] * block.coordinates_of(cell)[corner][axis];
  return point;
}

/// A cell's use of a node.
struct Use {
  Spot spot;
  std::int64_t global;
  int rank;
};

std::vector<Use> uses_of_nodes(const Space& space, const Grid& grid) {
  const std::vector<Point> coordinates = node_coordinates(space);
  std::vector<Use> uses;
  for_each_cell(space, [&](const CellBlock& block, int cell, std::span<const std::int32_t> nodes) {
    const std::vector<Point>& references = lagrange_element(block.shape, space.degree).nodes();
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      const Spot spot = spot_of(position(block, cell, references[i]), grid);
      EXPECT_EQ(spot_of(coordinates[nodes[i]], grid), spot);
      uses.push_back({spot, space.global_number(nodes[i]), space.mesh->communicator.rank()});
    }
  });
  return from_all_ranks(uses);
}

void expect_one_number_for_each_spot(const Space& space, const std::vector<Use>& uses) {
  std::map<Spot, std::int64_t> numbers;
  std::set<std::int64_t> used;
  for (const Use& use : uses) {
    ASSERT_EQ(numbers.try_emplace(use.spot, use.global).first->second, use.global);
    used.insert(use.global);
  }
  EXPECT_EQ(std::ssize(numbers), space.global_count);
  EXPECT_EQ(std::ssize(used), space.global_count);
  EXPECT_EQ(*used.begin(), 0);
  EXPECT_EQ(*used.rbegin(), space.global_count - 1);
}

/// Sums of these depend on their order.
double copy_value(std::int64_t global, int rank) { return std::sin(global + 0.37 * rank) * std::pow(10, rank % 3); }

void expect_copies_combined(const Space& space, const std::vector<Use>& uses) {
  std::map<std::int64_t, std::set<int>> holders;
  for (const Use& use : uses) holders[use.global].insert(use.rank);
  const int rank = space.mesh->communicator.rank();
  std::vector<double> sums;
  for (std::int32_t node = 0; node < space.count; ++node)
    sums.insert(sums.end(), {copy_value(space.global_number(node), rank), 1});
  std::vector<std::int32_t> lowest(space.count, rank);
  std::vector<std::int64_t> highest(space.count, rank - 100);
  combine_shared<double>(space, sums, Combine::sum, 2);
  combine_shared<std::int32_t>(space, lowest, Combine::min);
  combine_shared<std::int64_t>(space, highest, Combine::max);

  for (std::int32_t node = 0; node < space.count; ++node) {
    const std::set<int>& ranks = holders.at(space.global_number(node));
    double sum = 0;
    for (const int holder : ranks) sum += copy_value(space.global_number(node), holder);
    ASSERT_EQ(sums[2 * node], sum);
    ASSERT_EQ(sums[2 * node + 1], ranks.size());
    ASSERT_EQ(lowest[node], *ranks.begin());
    ASSERT_EQ(highest[node], *ranks.rbegin() - 100);
    ASSERT_EQ(node < space.owned_count, rank == *ranks.begin());
  }
}

/// Interior nodes count up through the cells, the new nodes of a cell follow those of the cells before it in both other
/// runs, and only cells on the partition boundary have shared nodes.
void expect_nodes_follow_cells(const Space& space) {
  const std::set<std::int32_t> shared(space.halo.nodes.begin(), space.halo.nodes.end());
  std::array<std::int32_t, 3> next{0, space.interior_count, space.owned_count};
  for_each_cell(space, [&](const CellBlock& block, int cell, std::span<const std::int32_t> nodes) {
    for (const std::int32_t node : nodes) {
      ASSERT_TRUE(node >= space.interior_count || node == next[0]++);
      ASSERT_TRUE(cell < block.partition_boundary_count || !shared.contains(node));
    }
    for (const std::int32_t node : std::set(nodes.begin(), nodes.end())) {
      std::int32_t& expected = next[node < space.owned_count ? 1 : 2];
      ASSERT_LE(node, expected);
      if (node == expected) ++expected;
    }
  });
  EXPECT_EQ(next, (std::array{space.interior_count, space.owned_count, space.count}));
}

struct Sample {
  Spot spot;
  double value;
};

/// A function with unrelated nodal values, seen from both cells at points of each face that are no nodes.
void expect_continuous(const Space& space, const Grid& grid) {
  std::vector<Sample> samples;
  for_each_cell(space, [&](const CellBlock& block, int cell, std::span<const std::int32_t> nodes) {
    for (const SubEntity& face : reference_cell(block.shape).entities[space.mesh->dimension - 1]) {
      for (const Point& on_face : lagrange_element(face.shape, space.degree + 1).nodes()) {
        const Point point = point_in_cell(block.shape, face, on_face);
        const std::vector<double> weights = lagrange_element(block.shape, space.degree).tabulate({&point, 1}).values;
        Sample& sample = samples.emplace_back(Sample{spot_of(position(block, cell, point), grid), 0});
        for (std::size_t i = 0; i < nodes.size(); ++i)
          sample.value += weights[i] * std::sin(space.global_number(nodes[i]));
      }
    }
  });
  std::map<Spot, double> values;
  for (const Sample& sample : from_all_ranks(samples))
    ASSERT_NEAR(values.try_emplace(sample.spot, sample.value).first->second, sample.value, 1e-12);
}

/// Returns the global count.
std::int64_t check_space(const Grid& grid, int degree, int idle_ranks = 0) {
  SCOPED_TRACE(testing::Message() << name_of(grid.shapes[0]) << " of " << grid.shapes.size() << ", degree " << degree);
  const Mesh mesh = scrambled_mesh(grid, std::max(Communicator::world().size() - idle_ranks, 1), degree);
  const Space space = make_space(mesh, degree);
  const std::vector<Use> uses = uses_of_nodes(space, grid);
  expect_one_number_for_each_spot(space, uses);
  expect_copies_combined(space, uses);
  expect_nodes_follow_cells(space);
  expect_continuous(space, grid);
  return space.global_count;
}

TEST(ParallelSpace, HasTheNodesOfALatticeOnEachShape) {
  for (int p = 1; p <= 5; ++p) {
    EXPECT_EQ(check_space({{7, 1, 1}, {Shape::line}}, p), 7 * p + 1);
    EXPECT_EQ(check_space({{4, 5, 1}, {Shape::triangle, Shape::quadrilateral}}, p), (4 * p + 1) * (5 * p + 1));
    for (const Shape shape : {Shape::hexahedron, Shape::tetrahedron, Shape::prism})
      EXPECT_EQ(check_space({{2, 2, 3}, {shape}}, p), (2 * p + 1) * (2 * p + 1) * (3 * p + 1));
  }
}

TEST(ParallelSpace, ConformsBetweenAllFourSolids) {
  EXPECT_EQ(check_space(mixed_grid(), 1), 27 + 4);
  for (const int degree : {2, 3, 4, 5, 6}) check_space(mixed_grid(), degree);
}

TEST(ParallelSpace, ConformsAtTheHighestDegrees) {
  check_space({{2, 1, 1}, {Shape::hexahedron}}, 12);
  check_space({{1, 1, 1}, {Shape::tetrahedron}}, 8);
  check_space({{1, 1, 1}, {Shape::pyramid}}, 8);
}

TEST(ParallelSpace, AllowsRanksWithoutCells) {
  check_space(mixed_grid(), 3, 1);
  EXPECT_EQ(check_space({{1, 1, 1}, {Shape::hexahedron}}, 2), 27);
}

TEST(ParallelSpace, JoinsPeriodicSidesHoweverFewCellsLieBetween) {
  for (const int p : {1, 2, 3, 4}) {
    for (const int n : {1, 2, 3}) {
      const Period along_x{{1.0 * n, 0, 0}};
      EXPECT_EQ(check_space({{n, 1, 1}, {Shape::line}, {along_x}}, p), n * p);
      EXPECT_EQ(check_space({{n, 2, 1}, {Shape::triangle}, {along_x}}, p), n * p * (2 * p + 1));
      for (const Shape shape : {Shape::hexahedron, Shape::tetrahedron})
        EXPECT_EQ(check_space({{n, 2, 1}, {shape}, {along_x, {{0, 2, 0}}, {{0, 0, 1}}}}, p), 2 * n * p * p * p);
    }
  }
}

TEST(ParallelSpace, JoinsSidesThatMeetAtAnAxis) {
  Grid grid = mixed_grid();
  grid.periods = {{{}, true}, {{0, 0, 2}}};
  check_space(grid, 4);
  EXPECT_EQ(check_space({{1, 1, 1}, {Shape::hexahedron}, {{{}, true}}}, 3), (16 - 3) * 4);
}

TEST(ParallelSpace, CombiningKeepsANaN) {
  const Communicator world = Communicator::world();
  const Mesh mesh = scrambled_mesh({{1, 1, 1}, {Shape::tetrahedron}}, world.size(), 1);
  const Space space = make_space(mesh, 1);
  const std::vector<Point> points = node_coordinates(space);
  const auto common = std::find(points.begin(), points.end(), Point{}) - points.begin();  // every cell has it
  for (const Combine how : {Combine::min, Combine::max}) {
    std::vector<double> values(space.count, world.rank() == world.size() / 2 ? NAN : 1);
    combine_shared<double>(space, values, how);
    EXPECT_TRUE(std::isnan(values.at(common)));
  }
}

TEST(ParallelSpace, RefusesMoreNodesThanARankCanCount) {
  Mesh mesh = scrambled_mesh({{1, 1, 1}, {Shape::hexahedron}}, 1, 1);
  if (mesh.communicator.is_root()) mesh.blocks[0].count = 2'000'000;  // refused before any cell is read
  try {
    make_space(mesh, 12);
    ADD_FAILURE() << "no error";
  } catch (const Error& error) {
    EXPECT_EQ(error.status(), ExitStatus::out_of_resources);
    EXPECT_NE(std::string(error.what()).find("more ranks"), std::string::npos);
  }
}

TEST(Space, NumbersAFacesNodesInItsFirstCellsOrder) {
  const Mesh mesh = scrambled_mesh({{1, 1, 1}, {Shape::hexahedron}}, 1, 3);
  const Space space = make_space(mesh, 4);
  EXPECT_EQ(space.interior_count, 27);
  for (int face = 0; face < 6; ++face) {
    const auto node = [&](int i) {
      return space.cell_nodes[0][lagrange_element(Shape::hexahedron, 4).closure(2, face)[6 + i % 3 + 5 * (i / 3)]];
    };
    for (int i = 1; i < 9; ++i) EXPECT_EQ(node(i), node(0) + i);
  }
}

TEST(Space, PutsNodesExactlyOnTheSidesOfABox) {
  const Mesh mesh = scrambled_mesh(mixed_grid(), 1, 5);
  for (const Point& point : node_coordinates(make_space(mesh, 8)))
    for (const double coordinate : point)
      ASSERT_TRUE(coordinate == 0 || coordinate == 2 || std::abs(coordinate - 1) < 0.999) << coordinate;
}

}  // namespace
}  // namespace lobatto::test
