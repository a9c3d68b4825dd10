#include "results/extremes/extremes.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "fixture.h"
#include "mesh/geometry/vectors.h"
#include "results/extremes/cube_interpolant.h"

namespace lobatto::test {
namespace {

using enum ReportKind;

auto is_at(const Mesh& mesh, const Point& point, double tolerance = 1e-6) {
  return testing::Pointwise(testing::DoubleNear(tolerance),
                            std::vector<double>(point.begin(), point.begin() + mesh.space_dimension));
}

class ParallelExtremes : public testing::TestWithParam<Grid> {
 protected:
  static int dimension() { return dimension_of(GetParam().shapes[0]); }
  /// With 0 beyond the mesh's dimension.
  static Point in_mesh(Point point) {
    std::fill(point.begin() + dimension(), point.end(), 0);
    return point;
  }
  static std::string squared_distance_from(const Point& at) {
    const auto [x, y, z] = in_mesh(at);
    const auto term = [](const char* name, double from) {
      return "(" + (name + (" - " + std::to_string(from))) + ")^2";
    };
    return "(" + term("x", x) + " + 2 * " + term("y", y) + " + 3 * " + term("z", z) + ")";
  }
};

INSTANTIATE_TEST_SUITE_P(Shapes, ParallelExtremes, testing::ValuesIn(all_grids()),
                         [](const auto& grid) { return name_of(grid.param); });

TEST_P(ParallelExtremes, APeakBetweenNodesOnStraightAndCurvedCells) {
  const Point peak{1.23, 0.71, 1.38};
  for (const int order : {1, 2}) {
    const Mesh mesh = make_mesh({GetParam(), order == 1 ? Map() : bent, order});
    const Posed posed(mesh, plain_case(2 * order), "7 - " + squared_distance_from(peak));
    const ReportValue hottest = posed.report(max, "temperature");
    EXPECT_NEAR(hottest.values[0], 7, 1e-9);
    EXPECT_THAT(hottest.at, is_at(mesh, in_mesh(peak)));
    const ReportValue stillest = posed.report(min, "heat_flux_magnitude");
    EXPECT_NEAR(stillest.values[0], 0, 1e-8);
    EXPECT_THAT(stillest.at, is_at(mesh, in_mesh(peak)));
  }
}

TEST_P(ParallelExtremes, OnFacesAndCurves) {
  if (dimension() == 1) return;
  MeshRecipe recipe{GetParam()};
  recipe.groups = {{"axis", 1, [](const Point& at) { return at[1] == 0 && at[2] == 0; }}};
  const Mesh mesh = make_mesh(recipe);
  const Posed posed(mesh, plain_case(), squared_distance_from({0.3, 1.4, 0.2}));
  const ReportValue on_face = posed.report(min, "temperature", {"xmax"});
  EXPECT_NEAR(on_face.values[0], 1.7 * 1.7, 1e-9);
  EXPECT_THAT(on_face.at, is_at(mesh, in_mesh({2, 1.4, 0.2})));
  const ReportValue on_curve = posed.report(min, "temperature", {"axis"});
  EXPECT_NEAR(on_curve.values[0], 2 * 1.4 * 1.4 + (dimension() == 3 ? 3 * 0.2 * 0.2 : 0), 1e-9);
  EXPECT_THAT(on_curve.at, is_at(mesh, {0.3, 0, 0}));
  EXPECT_NEAR(posed.number(min, "heat_flux_magnitude", {"middle"}), 2 * 0.7, 1e-9);
}

TEST_P(ParallelExtremes, AFormulaPeaksBetweenTheNodesOfLinearCells) {
  const Point peak{1.43, 0.56, 0.48};
  const Mesh mesh = make_mesh({GetParam()});
  HeatCase input = plain_case(1);
  input.materials[0] = material({}, "1 + 2 * exp(-" + squared_distance_from(peak) + ")");
  const Posed posed(mesh, input, "5 * x");
  for (const auto& [kind, field] : {std::pair(max, "heat_flux_magnitude"), std::pair(min, "heat_flux_x")}) {
    const ReportValue found = posed.report(kind, field);
    EXPECT_NEAR(std::abs(found.values[0]), 15, 1e-8);
    EXPECT_THAT(found.at, is_at(mesh, in_mesh(peak), 1e-5));
  }
}

TEST_P(ParallelExtremes, RidgesAndTwinPeaksTieAtTheLeastPlace) {
  const Mesh mesh = make_mesh({GetParam()});
  EXPECT_THAT(Posed(mesh, plain_case(), "3 - (x - 1.3)^2").report(max, "temperature").at, is_at(mesh, {1.3, 0, 0}));
  const Posed twins(mesh, plain_case(4), "1 - ((x - 0.3) * (x - 1.6))^2 - (z - 0.7)^2");
  EXPECT_THAT(twins.report(max, "temperature").at, is_at(mesh, in_mesh({0.3, 0, 0.7})));
  if (dimension() == 1) return;
  const Posed slanted(mesh, plain_case(), "3 - (x + y - 2.7)^2");
  EXPECT_THAT(slanted.report(max, "temperature").at, is_at(mesh, {0.7, 2, 0}));
  EXPECT_THAT(Posed(mesh, plain_case(3), "x + y").report(max, "heat_flux_magnitude").at, is_at(mesh, {0, 0, 0}, 0));
}

/// The highest of `sign` times the field on a fine lattice in every cell.
double sampled_top(const Field& field, const NodalValues& solution, double sign) {
  const Mesh& mesh = *solution.space->mesh;
  const int size = mesh.dimension == 3 ? 11 : 41;
  double top = -HUGE_VAL;
  for (const Batch& batch : cell_batches(mesh)) {
    std::vector<Point> points(static_cast<std::size_t>(std::pow(size, mesh.dimension)));
    for (int i = 0; i < std::ssize(points); ++i) {
      const std::array steps{i % size, i / size % size, i / size / size};
      points[i] = from_cube(batch.cell_block().shape,
                            plus_scaled({}, 1.0 / (size - 1), {1.0 * steps[0], 1.0 * steps[1], 1.0 * steps[2]}));
    }
    FieldSampler sampler(field, solution, batch.block, points);
    for (const int cell : batch.cells)
      for (const double value : sampler(cell)) top = std::max(top, sign * value);
  }
  return mesh.communicator.max(top);
}

/// Rough fields have many peaks, and the highest is often not beside the highest node.
TEST_P(ParallelExtremes, NoSampleOfARandomFieldIsBeyondThem) {
  for (int trial = 0; trial < 4; ++trial) {
    const int degree = 1 + trial;
    const bool is_curved = trial % 2 == 1;
    const Mesh mesh = make_mesh({GetParam(), is_curved ? bent : Map(), is_curved ? 2 : 1});
    HeatCase input = plain_case(degree);
    if (trial % 3 == 2) input.materials[0] = material({}, "2 + sin(2 * x + y - z)");
    const std::string noise = "sin(1e3 * sin(" + std::to_string(37 + trial) + " * x + 59 * y + 83 * z + 1))";
    const Posed posed(mesh, input, noise);
    const NodalValues solution{&posed.space, posed.temperature};
    const std::vector<Field> fields = heat_observables(posed.input, posed.model).fields;
    for (const char* name : {"temperature", "heat_flux_x", "heat_flux_magnitude"}) {
      const Field& field = find_field(fields, {name, {}});
      const std::array sampled{sampled_top(field, solution, 1), sampled_top(field, solution, -1)};
      const double scale = std::max(sampled[0], sampled[1]);
      const std::array found{find_extreme(Extreme::max, field, solution, cell_batches(mesh)).value,
                             -find_extreme(Extreme::min, field, solution, cell_batches(mesh)).value};
      for (int i = 0; i < 2; ++i) {
        EXPECT_GE(found[i], sampled[i] - 1e-9 * scale) << name << ' ' << i << ", trial " << trial;
        EXPECT_LE(found[i], sampled[i] + 0.3 * scale) << name << ' ' << i << ", trial " << trial;
      }
    }
  }
}

TEST(ParallelExtreme, ACollapsedCornerHasTheFluxOfTheCellAroundIt) {
  const Map pinched = [](const Point& at) { return Point{at[0], at[1] * at[0], 0}; };
  const Mesh mesh = make_mesh({{{2, 2, 1}, {Shape::quadrilateral}}, pinched});
  const Posed posed(mesh, plain_case(), "3 * x + 4 * y + x^2");
  const ReportValue least = posed.report(min, "heat_flux_magnitude");
  EXPECT_NEAR(least.values[0], 5, 1e-9);
  EXPECT_THAT(least.at, is_at(mesh, {0, 0, 0}));
}

}  // namespace
}  // namespace lobatto::test
