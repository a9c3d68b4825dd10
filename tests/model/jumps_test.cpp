#include <gmock/gmock.h>

#include <cmath>

#include "fixture.h"

namespace lobatto::test {
namespace {

using enum ReportKind;

class ParallelJumps : public testing::TestWithParam<Grid> {
 protected:
  static int dimension() { return dimension_of(GetParam().shapes[0]); }

  /// Checks a flux of `left` and `right` on the two sides of the faces `middle`, which are at x = `joint`.
  static void expect_sides(const Posed& posed, double joint, double left, double right, double tolerance) {
    EXPECT_NEAR(posed.number(max, "heat_flux_magnitude", {"left"}), left, tolerance);
    EXPECT_NEAR(posed.number(min, "heat_flux_magnitude", {"right"}), right, tolerance);
    EXPECT_NEAR(posed.number(mean, "heat_flux_magnitude", {"middle"}), (left + right) / 2, tolerance);
    std::vector<double> at{joint, 0.4, 1};
    at.resize(dimension());
    EXPECT_NEAR(posed.report(probe, "heat_flux_magnitude", {"left"}, at).values[0], left, tolerance);
    EXPECT_NEAR(posed.report(probe, "heat_flux_magnitude", {"right"}, at).values[0], right, tolerance);
  }
};

INSTANTIATE_TEST_SUITE_P(Shapes, ParallelJumps, testing::ValuesIn(all_grids()),
                         [](const auto& grid) { return name_of(grid.param); });

TEST_P(ParallelJumps, EachCellReadsItsOwnSideHoweverTheStepIsWritten) {
  const Mesh mesh = make_mesh({GetParam()});
  for (const std::string step : {"(x < 1 ? 0 : 1)", "(x <= 1 ? 0 : 1)", "(x > 1)", "(x >= 1)", "(x > 1 + 1e-15)",
                                 "(1 + abs(x - 1) / (x - 1)) / 2", "(1 + tanh(1e14 * (x - 1))) / 2",
                                 "min(1, max(0, 1e14 * (x - 1)))", "1 / (1 + exp(1e14 * (1 - x)))"}) {
    SCOPED_TRACE(step);
    HeatCase input = plain_case();
    input.materials[0] = material({}, "1 + x^2 + 50 * " + step);
    expect_sides(Posed(mesh, input, "x"), 1, 2, 52, 1e-10);
  }
}

TEST_P(ParallelJumps, TheMeshMayHaveFewDigitsAndLieFarAway) {
  for (const double joint : {0.1 + 0.2, 0.3000001, 0.2999999}) {
    for (const double size : {0.3, 1e-5}) {
      const Map moved = [&](const Point& at) { return Point{joint + size * (at[0] - 1), at[1], at[2]}; };
      const Mesh mesh = make_mesh({GetParam(), moved});
      HeatCase input = plain_case(1);
      input.materials[0] = material({}, "x < 0.3 ? 2 : (T > 100 ? 1 : 7)");
      expect_sides(Posed(mesh, input, "x"), joint, 2, 7, 1e-9);
    }
  }
}

TEST_P(ParallelJumps, AKinkBesideAFaceIsReadWhereItIs) {
  const Mesh mesh = make_mesh({GetParam()});
  for (const std::string kink : {"abs(x - 0.99)", "(x < 0.99 ? 0.99 - x : x - 0.99)", "max(x - 0.99, 0)"}) {
    HeatCase input = plain_case();
    input.materials[0] = material({}, "1 + " + kink);
    EXPECT_NEAR(Posed(mesh, input, "x").number(mean, "heat_flux_magnitude", {"middle"}), 1.01, 1e-12) << kink;
  }
}

TEST_P(ParallelJumps, AJumpInsideACellStaysWhereItIs) {
  const Mesh mesh = make_mesh({GetParam()});
  HeatCase input = plain_case();
  input.materials[0] = material({}, "x < 0.4 ? 2 : (x < 1 ? 3 : 7)");
  const Posed posed(mesh, input, "x");
  expect_sides(posed, 1, 3, 7, 1e-10);
  for (const auto& [x, k] : {std::pair(0.399, 2), std::pair(0.401, 3)}) {
    std::vector<double> at{x, 0.3, 0.2};
    at.resize(dimension());
    EXPECT_NEAR(posed.report(probe, "heat_flux_magnitude", {}, at).values[0], k, 1e-10);
  }
}

TEST_P(ParallelJumps, FacetsStandForACurvedInterface) {
  if (dimension() == 1) return;
  const Map sector = [](const Point& at) {
    return Point{(1 + at[0]) * std::cos(at[1] / 5), (1 + at[0]) * std::sin(at[1] / 5), at[2]};
  };
  for (const int order : {1, 2}) {
    const Mesh mesh = make_mesh({GetParam(), sector, order});
    HeatCase input = plain_case();
    input.materials[0] = material({}, "x^2 + y^2 < 4 ? 2 : 7");
    const Posed posed(mesh, input, "x");
    EXPECT_NEAR(posed.number(max, "heat_flux_magnitude", {"left"}), 2, 1e-10);
    EXPECT_NEAR(posed.number(min, "heat_flux_magnitude", {"right"}), 7, 1e-10);
    EXPECT_NEAR(posed.number(mean, "heat_flux_magnitude", {"middle"}), 4.5, 1e-10);
  }
}

TEST_P(ParallelJumps, FixedFacesShareByTheFluxOnTheirOwnSides) {
  if (dimension() == 1) return;
  const Mesh mesh = make_mesh({GetParam()});
  HeatCase input = plain_case();
  input.materials[0] = material({}, "(x < 1 ? 2 : 5) * (y < 2 ? 1 : 100)");
  input.boundaries = {fixed_at({"middle"}, "0"), fixed_at({"boundary"}, "0"), boundary({"ymax"})};
  input.boundaries[2].heat_flux = formula("x <= 1 ? 10 : 0");
  const Posed posed(mesh, input, "abs(x - 1) + 3 * y");
  const double section = std::pow(2, dimension() - 1);
  EXPECT_NEAR(posed.heat_flow({"middle"}), (2 + 5) * section, 1e-10);
  EXPECT_NEAR(posed.heat_flow({"ymax"}), -3 * (2 + 5) / 2.0 * section, 1e-10);
}

}  // namespace
}  // namespace lobatto::test
