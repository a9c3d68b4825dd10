#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "fixture.h"
#include "mesh/geometry/vectors.h"
#include "model/fields/solution_sampler.h"
#include "model/sampling/many_points.h"

namespace lobatto::test {
namespace {

/// Leaves the cells left of x = 1 straight, so that the lanes hold both kinds.
Point half_bent(const Point& at) {
  const double beyond = std::max(at[0] - 1, 0.0);
  return {at[0] + beyond * beyond * (1 + at[1]) / 10, at[1], at[2]};
}

/// One component's value and gradient at one point, by the plain sums.
std::pair<double, Point> plain_sample(const NodalValues& solution, int block, int cell, const Point& at,
                                      int component) {
  const CellBlock& cells = solution.space->mesh->blocks[block];
  const Tabulation table = lagrange_element(cells.shape, solution.space->degree).tabulate({&at, 1});
  const auto inverse =
      GeometryMap(cells.shape, cells.order, {&at, 1}).jacobian(cells.coordinates_of(cell), 0).inverse();
  const std::size_t size = table.values.size();
  std::pair<double, Point> sums{};
  for (std::size_t node = 0; node < size; ++node) {
    const double value =
        solution.values[solution.space->cell_nodes[block][cell * size + node] * solution.components + component];
    sums.first += table.values[node] * value;
    for (int axis = 0; axis < dimension_of(cells.shape); ++axis)
      sums.second = plus_scaled(sums.second, table.derivatives[axis * size + node] * value, inverse[axis]);
  }
  return sums;
}

void compare_with_plain_sums(const NodalValues& solution, const CellState& state, std::span<const Point> points) {
  const CellBlock& block = solution.space->mesh->blocks[state.block];
  const GeometryMap map(block.shape, block.order, points);
  for (int entry = 0; entry < std::ssize(state.values); ++entry) {
    const int point = entry / solution.components;
    const auto [value, gradient] =
        plain_sample(solution, state.block, state.cell, points[point], entry % solution.components);
    ASSERT_NEAR(state.values[entry], value, 1e-13);
    ASSERT_LT(length_of(difference(state.gradients[entry], gradient)), 1e-11);
    ASSERT_LT(length_of(difference(state.positions[point], map.position(block.coordinates_of(state.cell), point))),
              1e-14);
  }
}

void check_lanes(const NodalValues& solution, const Batch& batch, std::span<const Point> points) {
  SolutionSampler together(solution, batch.block, points), alone(solution, batch.block, points);
  for (std::size_t first = 0; first < batch.cells.size(); first += lane_count) {
    together.select(LaneCells(std::span(batch.cells).subspan(first)));
    for (int lane = 0; lane < together.cells().count; ++lane) {
      alone.select(LaneCells(together.cells()[lane]));
      const CellState state = together.state(lane), single = alone.state(0);
      compare_with_plain_sums(solution, state, points);
      ASSERT_TRUE(std::ranges::equal(state.values, single.values));
      ASSERT_TRUE(std::ranges::equal(state.gradients, single.gradients));
    }
  }
}

TEST(ParallelSampling, CellsInLanesMatchPlainSumsAndDoNotDependOnEachOther) {
  for (const Grid& grid : all_grids())
    for (const int order : {1, 2}) {
      SCOPED_TRACE(name_of(grid) + " of order " + std::to_string(order));
      const Mesh mesh = make_mesh({grid, half_bent, order});
      const Space space = make_space(mesh, 1 + order);
      const int components = order == 1 ? 2 : 3;
      std::vector<double> values(static_cast<std::size_t>(space.count) * components);
      for (std::size_t i = 0; i < values.size(); ++i) values[i] = std::sin(1e3 * std::sin(static_cast<double>(i)));
      for (const Batch& batch : cell_batches(mesh)) {
        std::vector<Point> points = quadrature_with(batch.cell_block().shape, 3).points;
        check_lanes({&space, values, components}, batch, points);
        points.pop_back();  // they are then no lattice
        check_lanes({&space, values, components}, batch, points);
      }
    }
}

TEST(ManyPoints, GiveTheBitsOfOnePointAtATime) {
  std::vector<Point> points(203);
  for (int i = 0; i < std::ssize(points); ++i) points[i] = {i / 100.0, std::sin(i), std::cos(3 * i)};
  for (const char* text :
       {"max(abs(x - 0.5), min(y, z)) < 0.25 ? 1000 : x / y", "x < 1.1 ? sqrt(x) * y : -z^3 + exp(y)",
        "min(1, log(y)) + max(2, sqrt(z))", "max(sqrt(y), x)", "log(x - 0.05) ? 2 : 3", "t < 1 ? atan2(y, z) : 0"}) {
    const Expression expression = formula(text);
    std::vector<double> values(points.size());
    evaluate_at(expression, points, values);
    for (std::size_t i = 0; i < points.size(); ++i) {
      const double plain = expression(points[i]);
      ASSERT_TRUE(values[i] == plain || (std::isnan(values[i]) && std::isnan(plain))) << text << ", point " << i;
    }
  }
}

}  // namespace
}  // namespace lobatto::test
