#include <gmock/gmock.h>

#include <cmath>
#include <numbers>
#include <random>

#include "fixture.h"
#include "mesh/geometry/vectors.h"
#include "results/error_norms.h"

namespace lobatto::test {
namespace {

using enum ReportKind;
using testing::DoubleNear;
using testing::HasSubstr;
using Numbers = std::vector<double>;

auto near(const Numbers& expected, double tolerance = 1e-11) {
  return testing::Pointwise(DoubleNear(tolerance), expected);
}

Numbers leading(const Mesh& mesh, const Point& point) { return {point.begin(), point.begin() + mesh.space_dimension}; }

/// The square [0, 2]^2 folded out into a plane through (1, 2, 2) / 3 and (2, 1, -2) / 3, which keeps its lengths.
Point tilted(const Point& at) {
  return {(at[0] + 2 * at[1]) / 3, (2 * at[0] + at[1]) / 3, (2 * at[0] - 2 * at[1]) / 3};
}

class ParallelReports : public testing::TestWithParam<Grid> {
 protected:
  static int dimension() { return dimension_of(GetParam().shapes[0]); }
  static double section() { return std::pow(2, dimension() - 1); }
};

INSTANTIATE_TEST_SUITE_P(Shapes, ParallelReports, testing::ValuesIn(all_grids()),
                         [](const auto& grid) { return name_of(grid.param); });

TEST_P(ParallelReports, FieldsAreExactAtPointsInAnyOrder) {
  const Mesh mesh = make_mesh({GetParam(), bent, 2});
  HeatCase input = plain_case(4);
  input.materials[0] = material({}, "2 + x");
  const Posed posed(mesh, input, "x^2 + 3 * x * y - z^2");
  const std::vector<Field> fields = heat_observables(posed.input, posed.model).fields;
  for (int block = 0; block < std::ssize(mesh.blocks); ++block) {
    const CellBlock& cells = mesh.blocks[block];
    std::vector<Point> points = lagrange_element(cells.shape, 3).nodes();
    std::shuffle(points.begin(), points.end(), std::mt19937(1));
    for (const int dropped : {0, 1}) {  // without a point they are no lattice
      points.resize(points.size() - dropped);
      const GeometryMap map(cells.shape, cells.order, points);
      FieldSampler temperature(find_field(fields, {"temperature", {}}), {&posed.space, posed.temperature}, block,
                               points);
      FieldSampler flux(find_field(fields, {"heat_flux", {}}), {&posed.space, posed.temperature}, block, points);
      for (int cell = 0; cell < cells.count; ++cell) {
        Numbers values, fluxes;
        for (int point = 0; point < map.size(); ++point) {
          const auto [x, y, z] = map.position(cells.coordinates_of(cell), point);
          values.push_back(x * x + 3 * x * y - z * z);
          for (const double slope : {2 * x + 3 * y, dimension() > 1 ? 3 * x : 0, -2 * z})
            fluxes.push_back(-(2 + x) * slope);
        }
        const auto sampled = [](std::span<const double> all) { return Numbers(all.begin(), all.end()); };
        EXPECT_THAT(sampled(temperature(cell)), near(values));
        EXPECT_THAT(sampled(flux(cell)), near(fluxes, 1e-10));
      }
    }
  }
}

TEST_P(ParallelReports, IntegralsOnCurvedCells) {
  const Mesh mesh = make_mesh({GetParam(), bent, 2});
  HeatCase input = plain_case();
  input.materials = {material({"left"}, "2"), material({}, "5")};
  const Posed posed(mesh, input, "x");
  const double average = 1.2 + (dimension() > 1 ? 0.4 / 3 : 0);
  EXPECT_NEAR(posed.number(mean, "temperature"), average, 1e-12);
  EXPECT_NEAR(posed.number(integral, "temperature", {"left", "body"}), average * 2.4 * section(), 1e-12);
  EXPECT_NEAR(posed.number(energy, ""), (2 * 1.1 + 5 * 1.3) / 2 * section(), 1e-12);
  EXPECT_NEAR(posed.number(energy, "", {"right"}), 5 * 1.3 / 2 * section(), 1e-12);
  const ReportValue flux = posed.report(mean, "heat_flux", {"left"});
  EXPECT_TRUE(flux.is_list);
  EXPECT_THAT(flux.values, near(leading(mesh, {-2, 0, 0})));
}

TEST_P(ParallelReports, IntegralsOverFacesCurvesAndPoints) {
  MeshRecipe recipe{GetParam()};
  recipe.groups = {{"axis", 1, [](const Point& at) { return at[1] == 0 && at[2] == 0; }},
                   {"ends", 0, [](const Point& at) { return at[0] != 1 && at[1] == 0 && at[2] == 0; }}};
  const Mesh mesh = make_mesh(recipe);
  HeatCase input = plain_case();
  input.materials = {material({"left"}, "2"), material({}, "5")};
  const Posed posed(mesh, input, "1 + x^2 + y^2");
  const double from_y = dimension() > 1 ? 4.0 / 3 : 0;
  EXPECT_NEAR(posed.number(integral, "temperature", {"xmax"}), (5 + from_y) * section(), 1e-12);
  EXPECT_NEAR(posed.number(mean, "temperature", {"xmin", "xmax", "xmin"}), 3 + from_y, 1e-12);
  EXPECT_NEAR(posed.number(integral, "temperature", {"axis"}), 2 + 8.0 / 3, 1e-12);
  EXPECT_NEAR(posed.number(mean, "temperature", {"ends"}), 3, 1e-12);
  EXPECT_NEAR(posed.number(integral, "heat_flux_x", {"axis"}), -(2 * 1 + 5 * 3), 1e-11);
  EXPECT_NEAR(posed.number(mean, "heat_flux_x", {"middle"}), -2 * (2 + 5) / 2.0, 1e-11);
  EXPECT_NEAR(posed.number(max, "heat_flux_x", {"middle"}), -4, 1e-11);
  EXPECT_NEAR(posed.number(min, "heat_flux_x", {"middle"}), -10, 1e-11);
}

TEST_P(ParallelReports, ExtremesHaveTheirPlacesAndTiesGoToTheLeast) {
  const Mesh mesh = make_mesh({GetParam()});
  const Posed posed(mesh, plain_case(), "4 - (x - 1)^2 - (z - 2)^2");
  const double top = dimension() == 3 ? 4 : 0;
  const ReportValue highest = posed.report(max, "temperature");
  EXPECT_THAT(highest.values, near({top}));
  EXPECT_THAT(highest.at, near(leading(mesh, {1, 0, 2})));
  const ReportValue lowest = posed.report(min, "temperature", {"right"});
  EXPECT_THAT(lowest.values, near({-1}));
  EXPECT_THAT(lowest.at, near(leading(mesh, {2, 0, 0})));
  const ReportValue steepest = posed.report(max, "heat_flux_magnitude");
  EXPECT_THAT(steepest.values, near({dimension() == 3 ? std::sqrt(20) : 2}));
  EXPECT_THAT(steepest.at, near(leading(mesh, {0, 0, 0})));
  EXPECT_NEAR(posed.number(max, "temperature", {"xmax", "origin"}), top - 1, 1e-12);
}

TEST_P(ParallelReports, ProbesInCurvedCellsAndOnTheirRims) {
  const Mesh mesh = make_mesh({GetParam(), bent, 2});
  const Posed posed(mesh, plain_case(), "x + 2 * y + 3 * z");
  std::mt19937 random(3);
  for (int trial = 0; trial < 30; ++trial) {
    Point at{};
    for (int i = 0; i < dimension(); ++i)
      at[i] = trial % 3 == 0 || random() % 2 == 0 ? 0.5 * static_cast<double>(random() % 5)
                                                  : 2e-6 * static_cast<double>(random() % 1000000);
    at = bent(at);
    EXPECT_THAT(posed.report(probe, "temperature", {}, leading(mesh, at)).values, near({dot(at, {1, 2, 3})}, 1e-9));
    EXPECT_THAT(posed.report(probe, "heat_flux", {}, leading(mesh, at)).values,
                near(leading(mesh, {-1, -2, -3}), 1e-9));
  }
}

TEST_P(ParallelReports, AProbeBetweenMaterialsTakesTheFirstCellOrItsGroups) {
  const Mesh mesh = make_mesh({GetParam()});
  HeatCase input = plain_case();
  input.materials = {material({"left"}, "2"), material({}, "5")};
  const Posed posed(mesh, input, "x");
  for (const Point& at : {Point{1, 1, 1}, Point{1, 0.3, 1.6}}) {
    EXPECT_THAT(posed.report(probe, "heat_flux_x", {}, leading(mesh, at)).values, near({-2}));
    EXPECT_THAT(posed.report(probe, "heat_flux_x", {"right"}, leading(mesh, at)).values, near({-5}));
  }
  EXPECT_THAT(error_of([&] {
                posed.report(probe, "temperature", {"right"}, leading(mesh, {0.5, 1, 1}));
              }),
              HasSubstr("is outside the cells of its groups"));
}

TEST_P(ParallelReports, AProbeJustOutsideReadsTheNearestPoint) {
  const Mesh mesh = make_mesh({GetParam()});
  const Posed posed(mesh, plain_case(), "x + 2 * y + 3 * z");
  const auto reading = [&](const Point& at) {
    return posed.report(probe, "temperature", {}, leading(mesh, at)).values;
  };
  const auto exact = [&](const Point& at) {
    return near({at[0] + (dimension() > 1) * 2 * at[1] + (dimension() > 2) * 3 * at[2]}, 1e-8);
  };
  EXPECT_THAT(reading({2.01, 0.3, 1.6}), exact({2, 0.3, 1.6}));
  EXPECT_THAT(reading({-0.01, 2.01, 1.6}), exact({0, 2, 1.6}));
  EXPECT_THAT(error_of([&] { reading({2.04, 0.3, 1.6}); }), HasSubstr("is outside the mesh"));
}

TEST_P(ParallelReports, ErrorNormsMeasureAKnownDifference) {
  const Mesh mesh = make_mesh({GetParam()});
  const Posed posed(mesh, plain_case(), "x^2 + x * y");
  const ErrorNorms norms = error_norms({&posed.space, posed.temperature}, {formula("x^2 + x * y + x^3")}, 4);
  EXPECT_NEAR(norms.l2, std::sqrt(128.0 / 7 * section()), 1e-12);
  EXPECT_NEAR(norms.h1, std::sqrt(9 * 32.0 / 5 * section()), 1e-12);
}

TEST(ParallelSurfaces, GradientsAreTangential) {
  const Mesh mesh = make_mesh({{{2, 2, 1}, {Shape::quadrilateral, Shape::triangle}}, tilted, 1, 3});
  const Posed posed(mesh, plain_case(), "9 * z");
  const Point at = tilted({0.4, 1.3, 0});
  EXPECT_THAT(posed.report(probe, "heat_flux", {}, leading(mesh, at)).values, near({2, -2, -8}));
  const Point above = plus_scaled(at, 1e-3, {-2, 2, -1});
  EXPECT_THAT(posed.report(probe, "temperature", {}, leading(mesh, above)).values, near({9 * at[2]}, 1e-8));
  EXPECT_NEAR(posed.number(energy, ""), 4 * 72 / 2.0, 1e-11);
  const ErrorNorms norms =
      error_norms({&posed.space, posed.temperature}, {formula("9 * z + 1 + 2 * x - 2 * y + z")}, 4);
  EXPECT_NEAR(norms.l2, 2, 1e-12);
  EXPECT_NEAR(norms.h1, 0, 1e-12);
}

TEST(ParallelProbes, FindPointsWhereThinCellsBulgePastTheirNodes) {
  const Map ring = [](const Point& at) {
    const double angle = 0.3 + at[0] * 0.9 * std::numbers::pi;
    return Point{(1 + at[1] / 20) * std::cos(angle), (1 + at[1] / 20) * std::sin(angle), at[2]};
  };
  for (const Grid& grid : {Grid{{2, 1, 1}, {Shape::quadrilateral}}, Grid{{2, 1, 1}, {Shape::hexahedron}}}) {
    const Mesh mesh = make_mesh({grid, ring, 4});
    const Posed posed(mesh, plain_case(4), "x + 2 * y");
    for (int step = 1; step < 40; ++step) {
      const Point at = ring({step / 20.0, 0.5, 0.7});
      EXPECT_THAT(posed.report(probe, "temperature", {}, leading(mesh, at)).values, near({at[0] + 2 * at[1]}, 1e-9));
    }
    EXPECT_THAT(error_of([&] {
                  posed.report(probe, "temperature", {}, leading(mesh, {0, 0.5, 0.5}));
                }),
                HasSubstr("outside"));
  }
}

TEST(ParallelProbes, WorkInAnyUnitsAndFarFromTheOrigin) {
  const std::vector<std::pair<double, double>> scales_and_shifts{{1e-9, 0}, {1e6, 0}, {1, 1e7}};
  for (const auto& pair : scales_and_shifts) {
    const Map moved = [&](const Point& at) { return plus_scaled({pair.second, pair.second, 0}, pair.first, bent(at)); };
    const Mesh mesh = make_mesh({mixed_grid(), moved, 2});
    const Posed posed(mesh, plain_case(), "z");
    for (const Point& at : {Point{0.3, 1.4, 0.7}, Point{2, 2, 2}, Point{1, 0.2, 1}})
      EXPECT_THAT(posed.report(probe, "temperature", {}, leading(mesh, moved(at))).values,
                  near({pair.first * at[2]}, pair.first * 1e-8));
  }
}

TEST(ParallelFields, AnisotropicFluxAndEnergy) {
  const Mesh mesh = make_mesh({mixed_grid()});
  HeatCase input = plain_case(1);
  input.materials[0].conductivity.rank = 2;
  input.materials[0].conductivity.entries.clear();
  for (const double entry : {7, 1, 2, 1, 8, 3, 2, 3, 9}) input.materials[0].conductivity.entries.emplace_back(entry);
  const Posed posed(mesh, input, "x + 10 * y + 100 * z");
  EXPECT_THAT(posed.report(mean, "heat_flux").values, near({-217, -381, -932}, 1e-10));
  EXPECT_NEAR(posed.number(energy, ""), 8 * (217 + 3810 + 93200) / 2.0, 1e-8);
}

TEST(ParallelFields, ATemperatureThatIsNotFiniteHasNoExtreme) {
  const Mesh mesh = make_mesh({mixed_grid()});
  const ReportValue highest = Posed(mesh, plain_case(), "sqrt(x + y + z - 0.1)").report(max, "temperature");
  EXPECT_TRUE(std::isnan(highest.values.at(0)));
  EXPECT_TRUE(highest.at.empty());
}

TEST(ParallelFields, BadReportsAreInputErrors) {
  const Mesh mesh = make_mesh({{{2, 2, 1}, {Shape::quadrilateral}}});
  const Posed posed(mesh, plain_case(), "x");
  const auto error = [&](ReportKind kind, const std::string& field, const std::vector<std::string>& groups,
                         const Numbers& at = {}) {
    HeatCase input = posed.input;
    input.reports = {{{"case.yaml", 20}, "it", kind, {field, {"case.yaml", 21}}, names(groups), at}};
    return error_of([&] { bind_reports(input, *posed.model.mesh, heat_observables(input, posed.model)); });
  };
  EXPECT_THAT(error(max, "heat_flux_z", {}), HasSubstr("case.yaml:21: error: on this mesh there is no field"));
  EXPECT_THAT(error(max, "temprature", {}), HasSubstr("Did you mean 'temperature'?"));
  EXPECT_THAT(error(min, "heat_flux", {}), HasSubstr("heat_flux_magnitude"));
  EXPECT_THAT(error(mean, "temperature", {"lefft"}), HasSubstr("case.yaml:8"));
  EXPECT_THAT(error(mean, "temperature", {"left", "xmin"}), HasSubstr("mixes surfaces (left) with curves (xmin)"));
  EXPECT_THAT(error(energy, "", {"xmin"}), HasSubstr("holds curves"));
  EXPECT_THAT(error(probe, "temperature", {}, {1}), HasSubstr("has 1 coordinate, but"));
  EXPECT_THAT(error(probe, "temperature", {}, {1, 1, 1}), HasSubstr("has 3 coordinates, but"));
  EXPECT_EQ(error(probe, "temperature", {}, {1, 1, 0}), "no error");
  EXPECT_THAT(error(probe, "temperature", {}, {3, 1}),
              HasSubstr("case.yaml:20: error: probe 'it' at (3, 1) is outside"));
  EXPECT_THAT(error(of_physics, "", {"middle"}), HasSubstr("inner faces with no boundary condition"));
  EXPECT_THAT(error(of_physics, "", {"origin"}), HasSubstr("points whose temperature is not fixed"));
  EXPECT_THAT(error_of([&] {
                error_norms({&posed.space, posed.temperature}, {formula("log(x - 1)", "exact")}, 4);
              }),
              HasSubstr("exact is not finite at ("));
}

}  // namespace
}  // namespace lobatto::test
