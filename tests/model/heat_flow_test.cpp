#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <random>

#include "fixture.h"

namespace lobatto::test {
namespace {

class ParallelHeatFlow : public testing::TestWithParam<Grid> {
 protected:
  static int dimension() { return dimension_of(GetParam().shapes[0]); }
  static double section() { return std::pow(2, dimension() - 1); }
};

INSTANTIATE_TEST_SUITE_P(Shapes, ParallelHeatFlow, testing::ValuesIn(all_grids()),
                         [](const auto& grid) { return name_of(grid.param); });

TEST_P(ParallelHeatFlow, ThroughASlab) {
  const Mesh mesh = make_mesh({GetParam()});
  HeatCase input = plain_case();
  input.materials[0] = material({}, "2");
  input.materials[0].source = formula("4");
  input.boundaries.push_back(convecting({"xmax"}, "3", "1"));
  input.boundaries.push_back(boundary({"xmax"}));
  input.boundaries[2].heat_flux = formula("1");
  const Posed posed(mesh, input, "3 * x - x^2");
  EXPECT_NEAR(posed.heat_flow({"xmin"}), 6 * section(), 1e-11);
  EXPECT_NEAR(posed.heat_flow({"xmax"}), 2 * section(), 1e-11);
  EXPECT_NEAR(posed.heat_flow({"boundary", "xmax"}), 8 * section(), 1e-11);
  if (dimension() > 1) {
    EXPECT_EQ(posed.heat_flow({"ymin"}), 0);
  }
}

TEST_P(ParallelHeatFlow, PartOfAFixedEntryGetsItsExactFlow) {
  const Mesh mesh = make_mesh({GetParam(), bent, 2});
  HeatCase input = plain_case();
  input.boundaries = {convecting({"xmax"}, "3", "1"), fixed_at({"boundary"}, "x + 5 * z")};
  const Posed posed(mesh, input, "x + 5 * z");
  // Seen along x, either side has its unbent area; seen along z, it has 0.16.
  const double exact = section() + (dimension() == 3 ? 5 * 0.16 : 0);
  EXPECT_NEAR(posed.heat_flow({"xmin"}), exact, 1e-11);
  EXPECT_NEAR(posed.heat_flow({"xmax"}), -exact, 1e-11);
  EXPECT_NEAR(posed.heat_flow({"boundary"}), 0, 1e-11);
}

/// Whatever the temperature, the flows and what the free nodes leave unbalanced make up the power put in.
TEST_P(ParallelHeatFlow, DisjointGroupsBalanceTotalPowersOnCurvedCells) {
  const Map wavy = [](const Point& at) {
    return Point{at[0] + std::sin(at[0] + 2 * at[1]) / 9, at[1] * (1 + std::cos(at[0] + at[2]) / 9), at[2]};
  };
  const Mesh mesh = make_mesh({GetParam(), wavy, 3});
  HeatCase input = plain_case(1);
  input.materials = {material({"left"}, "2 + x"), material({}, "5")};
  input.materials[1].power = formula("7");
  input.boundaries = {convecting({"boundary"}, "1 + x^2", "sin(y)"), boundary({"xmax"}), fixed_at({"xmin"}, "0")};
  input.boundaries[1].power = formula("4");
  std::vector<std::string> groups{"xmin", "xmax"};
  if (dimension() > 1) {
    input.boundaries.push_back(fixed_at({"ymin", "ymax"}, "0"));
    input.boundaries.push_back(fixed_at({"middle", "origin"}, "0"));
    groups.insert(groups.end(), {"ymin", "ymax", "middle", "origin"});
  }
  if (dimension() > 2) groups.insert(groups.end(), {"zmin", "zmax"});
  const Posed posed(mesh, input, "cos(x + 2 * y) * exp(z)");
  double total = 0;
  for (const std::string& group : groups) total += posed.heat_flow({group});
  EXPECT_NEAR(total + posed.imbalance(), 7, 1e-11);
  EXPECT_NEAR(posed.heat_flow(groups), total, 1e-11);

  input.boundaries.erase(input.boundaries.begin());
  EXPECT_NEAR(Posed(mesh, input, "0").heat_flow({"xmax"}), -4, 1e-13);
}

TEST_P(ParallelHeatFlow, EntriesThatMeetGetTheirExactFlowsInAnyOrder) {
  const Mesh mesh = make_mesh({GetParam()});
  std::vector<std::string> sides{"xmin", "xmax", "ymin", "ymax", "zmin", "zmax"};
  sides.resize(2 * static_cast<std::size_t>(dimension()));
  std::mt19937 random(5);
  for (int trial = 0; trial < 3; ++trial) {
    std::shuffle(sides.begin(), sides.end(), random);
    HeatCase input = plain_case();
    input.materials[0] = material({}, "2");
    input.materials[0].source = formula("4");
    input.boundaries.clear();
    for (const std::string& side : sides) input.boundaries.push_back(fixed_at({side}, "3 * x - x^2 + 5 * y + 7 * z"));
    const Posed posed(mesh, input, "3 * x - x^2 + 5 * y + 7 * z");
    const std::map<std::string, double> exact{{"xmin", 6},   {"xmax", 2},  {"ymin", 10},
                                              {"ymax", -10}, {"zmin", 14}, {"zmax", -14}};
    for (const std::string& side : sides) EXPECT_NEAR(posed.heat_flow({side}), exact.at(side) * section(), 1e-10);
  }
}

TEST_P(ParallelHeatFlow, AFixedInnerFaceSharesItsRimByTheFluxOnBothSides) {
  if (dimension() == 1) return;
  const Mesh mesh = make_mesh({GetParam()});
  HeatCase input = plain_case();
  input.materials = {material({"left"}, "2"), material({}, "5")};
  input.boundaries = {fixed_at({"middle"}, "3 * y"), fixed_at({"boundary"}, "abs(x - 1) + 3 * y")};
  const Posed posed(mesh, input, "abs(x - 1) + 3 * y");
  EXPECT_NEAR(posed.heat_flow({"middle"}), (2 + 5) * section(), 1e-11);
  EXPECT_NEAR(posed.heat_flow({"ymin"}), 3 * (2 + 5) / 2.0 * section(), 1e-11);
}

TEST_P(ParallelHeatFlow, FixedCellsThatMeetShareByTheFluxIntoEach) {
  if (dimension() == 1) return;
  MeshRecipe recipe{GetParam()};
  recipe.groups = {{"near", dimension(), [](const Point& at) { return at[0] < 1 && at[1] < 1; }},
                   {"far", dimension(), [](const Point& at) { return at[0] < 1 && at[1] > 1; }}};
  const Mesh mesh = make_mesh(recipe);
  HeatCase input = plain_case();
  input.boundaries = {fixed_at({"near"}, "0"), fixed_at({"far"}, "0"), fixed_at({"ymin", "ymax", "xmax"}, "0")};
  const Posed posed(mesh, input, "max(x - 1, 0) * y");
  EXPECT_NEAR(posed.heat_flow({"near"}), 0.25 * section(), 1e-11);
  EXPECT_NEAR(posed.heat_flow({"far"}), 0.75 * section(), 1e-11);
  EXPECT_NEAR(posed.heat_flow({"ymin"}), 0.25 * section(), 1e-11);
}

TEST(ParallelHeatFlows, APointOnAFixedFaceCarriesHeatOnlyIfItOverridesTheFace) {
  const Mesh mesh = make_mesh({{{2, 2, 1}, {Shape::quadrilateral}}});
  HeatCase input = plain_case(1);
  input.boundaries = {fixed_at({"xmin", "xmax"}, "x"), fixed_at({"origin"}, "0")};
  const Posed agreeing(mesh, input, "x");
  EXPECT_EQ(agreeing.heat_flow({"origin"}), 0);
  EXPECT_NEAR(agreeing.heat_flow({"xmin"}), 2, 1e-13);

  // The unit square's stiffness matrix has 2/3 on its diagonal, and -1/6 between neighbours along an edge.
  input.boundaries = {fixed_at({"xmin"}, "0"), fixed_at({"origin"}, "3")};
  const Posed hot(mesh, input, "x + y < 0.1 ? 3 : 0");
  EXPECT_NEAR(hot.heat_flow({"origin"}), -2, 1e-13);
  EXPECT_NEAR(hot.heat_flow({"xmin"}), 0.5, 1e-13);
}

TEST(ParallelHeatFlows, AnInsulatorDoesNotTakeTheErrorOfTheMetalBesideIt) {
  MeshRecipe recipe{{{2, 2, 1}, {Shape::quadrilateral}}};
  recipe.groups = {{"under_insulator", 1, [](const Point& at) { return at[1] == 0 && at[0] > 1; }}};
  const Mesh mesh = make_mesh(recipe);
  HeatCase input = plain_case(1);
  input.materials = {material({"left"}, "1e6"), material({}, "1")};
  input.materials[0].source = formula("2e6");
  input.materials[1].source = formula("2");
  input.boundaries = {fixed_at({"ymin", "ymax"}, "0")};
  // Linear cells find half of the flux at the wall.
  EXPECT_NEAR(Posed(mesh, input, "y * (2 - y)").heat_flow({"under_insulator"}), 2, 1e-9);
}

TEST(ParallelHeatFlows, AFixedInnerFaceTakesHeatFromBothSides) {
  const Mesh mesh = make_mesh({mixed_grid()});
  HeatCase input = plain_case();
  input.materials[0].source = formula("2");
  input.boundaries = {fixed_at({"middle"}, "0")};
  EXPECT_NEAR(Posed(mesh, input, "2 * abs(x - 1) - (x - 1)^2").heat_flow({"middle"}), 16, 1e-11);
}

}  // namespace
}  // namespace lobatto::test
