#include <gmock/gmock.h>

#include <cmath>

#include "fixture.h"
#include "physics/heat/checks.h"

namespace lobatto::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

Grid squares(int count = 2) { return {{count, 2, 1}, {Shape::quadrilateral}}; }

std::string binding_error(const HeatCase& input, const Mesh& mesh) {
  return error_of([&] { bind_heat_model(input, mesh); });
}

HeatCase with_conductivity(int rank, const std::vector<std::string>& entries) {
  HeatCase input = plain_case();
  input.materials[0].conductivity.rank = rank;
  input.materials[0].conductivity.entries.clear();
  for (const std::string& entry : entries)
    input.materials[0].conductivity.entries.push_back(formula(entry, "conductivity"));
  return input;
}

TEST(ParallelModel, AnEntryWithNoGroupsTakesTheCellsLeftWhereverItStands) {
  const Mesh mesh = make_mesh({mixed_grid()});
  HeatCase input = plain_case();
  input.materials = {material({}), material({"right", "right"})};
  const HeatModel model = bind_heat_model(input, mesh);
  for (std::size_t block = 0; block < mesh.blocks.size(); ++block) {
    for (int cell = 0; cell < mesh.blocks[block].count; ++cell) {
      const auto corners = mesh.blocks[block].coordinates_of(cell);
      const bool is_right = std::any_of(corners.begin(), corners.end(), [](const Point& at) { return at[0] > 1; });
      EXPECT_EQ(model.material_of[block][cell], is_right ? 1 : 0);
    }
  }
}

TEST(ParallelModel, EveryCellNeedsExactlyOneMaterial) {
  const Mesh mesh = make_mesh({squares()});
  HeatCase input = plain_case();
  input.materials = {material({"left"})};
  EXPECT_THAT(binding_error(input, mesh),
              HasSubstr("case.yaml:2: error: no material covers 2 cells between (1, 0) and (2, 2), in right, body"));
  input.materials = {material({"left"}), material({"body"})};
  input.materials[1].place.line = 4;
  EXPECT_THAT(binding_error(input, mesh),
              HasSubstr("case.yaml:4: error: this material and the material at line 3 both cover 2 cells"));
  input.materials = {material({}), material({})};
  EXPECT_THAT(binding_error(input, mesh), HasSubstr("both have no groups"));
  input.materials = {material({"xmin"})};
  EXPECT_THAT(binding_error(input, mesh), AllOf(HasSubstr("case.yaml:8"), HasSubstr("xmin")));
}

TEST(ParallelModel, ConductivityMustSuitTheSpaceAndBeSymmetricPositiveDefinite) {
  const Mesh plane = make_mesh({squares()});
  const Mesh solid = make_mesh({{{2, 2, 2}, {Shape::hexahedron}}});
  EXPECT_THAT(binding_error(with_conductivity(0, {"-2"}), plane), HasSubstr("conductivity is -2"));
  EXPECT_THAT(binding_error(with_conductivity(0, {"0"}), plane), HasSubstr("conductivity is 0"));
  EXPECT_THAT(binding_error(with_conductivity(1, {"1", "2", "3"}), plane), HasSubstr("a list of 3, but"));
  EXPECT_THAT(binding_error(with_conductivity(2, {"1", "0", "0", "1"}), solid), HasSubstr("a 2 by 2 matrix, but"));
  EXPECT_THAT(binding_error(with_conductivity(1, {"1", "-1"}), plane), HasSubstr("not positive definite"));
  EXPECT_THAT(binding_error(with_conductivity(2, {"1", "2", "2", "1"}), plane), HasSubstr("not positive definite"));
  EXPECT_THAT(binding_error(with_conductivity(2, {"1", "-.6", "-.6", "-.6", "1", "-.6", "-.6", "-.6", "1"}), solid),
              HasSubstr("not positive definite"));
  EXPECT_THAT(binding_error(with_conductivity(2, {"1", "0.1", "0.2", "1"}), plane),
              HasSubstr("xy is 0.1 but yx is 0.2"));
  EXPECT_THAT(binding_error(with_conductivity(2, {"9", "x", "y", "9"}), plane), HasSubstr("not symmetric at ("));
  EXPECT_EQ(binding_error(with_conductivity(2, {"9", "x*y", "y*x", "9"}), plane), "no error");
  EXPECT_EQ(binding_error(with_conductivity(1, {"1e-200", "1e-200", "1e-200"}), solid), "no error");

  const HeatModel model = bind_heat_model(with_conductivity(2, {"4", "2", "2", "3"}), plane);
  std::vector<double> entries;
  for (const Expression& entry : model.materials[0].conductivity) entries.push_back(entry({}));
  EXPECT_THAT(entries, testing::ElementsAre(4, 2, 0, 3, 0, 1));
}

TEST(ParallelModel, PowerIsSpreadOverItsGroupsCountingOverlapsOnce) {
  for (const Grid& grid : all_grids()) {
    SCOPED_TRACE(name_of(grid));
    const Mesh mesh = make_mesh({grid, bent, 2});
    HeatCase input = plain_case();
    input.materials = {material({"left", "body"})};
    input.materials[0].power = formula("12");
    input.boundaries.push_back(boundary({"xmin", "xmin"}));
    input.boundaries[1].power = formula("3");
    const double section = std::pow(2, mesh.dimension - 1);
    EXPECT_NEAR(bind_heat_model(input, mesh).materials[0].source({}), 12 / (2.4 * section), 1e-13);
    const Mesh straight = make_mesh({grid});
    EXPECT_NEAR(bind_heat_model(input, straight).loads.at(0).flux({}), 3 / section, 1e-13);
  }
}

TEST(ParallelModel, BadLoadsAreRefused) {
  const Mesh mesh = make_mesh({squares()});
  HeatCase input = plain_case();
  input.materials[0].power = formula("x", "power");
  EXPECT_THAT(binding_error(input, mesh), HasSubstr("power is a total"));
  input.materials = {material({"body"}), material({})};
  input.materials[1].power = formula("1");
  EXPECT_THAT(binding_error(input, mesh), HasSubstr("covers nothing"));
  input = plain_case();
  input.materials[0].reaction = formula("-1", "reaction");
  EXPECT_THAT(binding_error(input, mesh), HasSubstr("reaction is -1"));
  input = plain_case();
  input.boundaries.push_back(convecting({"xmax"}, "-3", "0"));
  EXPECT_THAT(binding_error(input, mesh), HasSubstr("coefficient is -3"));
  input.boundaries[1] = convecting({"origin"}, "3", "0");
  EXPECT_THAT(binding_error(input, mesh), HasSubstr("holds points"));
  input.boundaries[1] = fixed_at({"xmaxx"}, "0");
  EXPECT_THAT(binding_error(input, mesh), HasSubstr("xmaxx"));
}

TEST(ParallelModel, SomethingMustFixTheTemperature) {
  const Mesh mesh = make_mesh({squares()});
  HeatCase input = plain_case();
  const std::string loose = "case.yaml:5: error: nothing fixes the temperature";
  input.boundaries = {};
  EXPECT_THAT(binding_error(input, mesh), HasSubstr(loose));
  for (const char* nothing : {"0", "x > 1 ? 5 : 0"}) {
    input.boundaries = {convecting({"xmin"}, nothing, "20")};
    EXPECT_THAT(binding_error(input, mesh), HasSubstr(loose));
  }
  input.boundaries = {convecting({"xmin"}, "y > 1.5 ? 5 : 0", "20")};
  EXPECT_EQ(binding_error(input, mesh), "no error");
  input.boundaries = {fixed_at({"origin"}, "1")};
  EXPECT_EQ(binding_error(input, mesh), "no error");
  input.boundaries = {};
  input.materials[0].reaction = formula("x > 3");
  EXPECT_THAT(binding_error(input, mesh), HasSubstr(loose));
  input.materials[0].reaction = formula("x > 1.5");
  EXPECT_EQ(binding_error(input, mesh), "no error");
}

TEST(ParallelModel, EachPartNeedsItsOwnAnchor) {
  MeshRecipe recipe{squares(12)};
  EXPECT_EQ(binding_error(plain_case(), make_mesh(recipe)), "no error");
  recipe.apart = [](const Point& at) { return at[0] > 1 && at[0] < 10; };
  const Mesh mesh = make_mesh(recipe);
  HeatCase input = plain_case();
  EXPECT_THAT(
      binding_error(input, mesh),
      HasSubstr("2 of the mesh's 3 separate parts; the first has 18 cells between (1, 0) and (10, 2), in right"));
  input.boundaries.push_back(convecting({"ymax"}, "abs(x - 9.5) < 0.4", "0"));
  EXPECT_THAT(binding_error(input, mesh), HasSubstr("it has 4 cells between (10, 0) and (12, 2)"));
  input.boundaries.push_back(fixed_at({"xmax"}, "0"));
  EXPECT_EQ(binding_error(input, mesh), "no error");
}

TEST(ParallelModel, APeriodJoinsParts) {
  MeshRecipe recipe{squares(4)};
  recipe.apart = [](const Point& at) { return at[0] > 2; };
  EXPECT_THAT(binding_error(plain_case(), make_mesh(recipe)), HasSubstr("1 of the mesh's 2 separate parts"));
  recipe.grid.periods = {{{4, 0, 0}}};
  HeatCase input = plain_case();
  input.boundaries = {fixed_at({"middle"}, "0")};
  EXPECT_EQ(binding_error(input, make_mesh(recipe)), "no error");
}

TEST(ParallelFixedNodes, TheLaterEntryWinsAndCopiesAgree) {
  for (const Grid& grid : all_grids()) {
    SCOPED_TRACE(name_of(grid));
    const Mesh mesh = make_mesh({grid});
    HeatCase input = plain_case(3);
    input.boundaries = {fixed_at({"boundary", "right"}, "1 / x + sqrt(y) + sqrt(2 - z)"), fixed_at({"xmin"}, "7"),
                        fixed_at({"origin"}, "x + 9")};
    const Posed posed(mesh, input, "0");
    const std::vector<Point> places = node_coordinates(posed.space);
    std::vector<int> entries(places.size(), -1);
    std::vector<double> values(places.size(), 0);
    for (std::size_t i = 0; i < posed.fixed.nodes.size(); ++i) {
      entries[posed.fixed.nodes[i]] = posed.fixed.entries[i];
      values[posed.fixed.nodes[i]] = posed.fixed.values[i];
    }
    for (std::size_t node = 0; node < places.size(); ++node) {
      Point at = places[node];
      for (double& coordinate : at)
        if (std::abs(coordinate - std::round(coordinate)) < 1e-12) coordinate = std::round(coordinate);
      bool is_fixed = at[0] >= 1;
      for (int i = 0; i < mesh.dimension; ++i) is_fixed = is_fixed || at[i] == 0 || at[i] == 2;
      const int entry = at == Point{} ? 2 : at[0] == 0 ? 1 : is_fixed ? 0 : -1;
      EXPECT_EQ(entries[node], entry);
      // The roots turn a rounding of 1e-16 in a place into 1e-8.
      EXPECT_NEAR(values[node], entry < 0 ? 0 : (*input.boundaries[entry].temperature)(at), 1e-7);
    }
    std::vector<double> least = values;
    combine_shared(posed.space, std::span(least), Combine::min);
    EXPECT_EQ(least, values);
  }
}

TEST(ParallelFixedNodes, ANumberThatCellsAndFacesShareMeansTheFaces) {
  Mesh mesh = make_mesh({squares()});
  for (Group& group : mesh.groups) group.tag = group.name == "body" || group.name == "xmax" ? 1 : 0;
  HeatCase input = plain_case();
  input.boundaries = {fixed_at({"1"}, "0")};
  EXPECT_EQ(bind_heat_model(input, mesh).fixed.at(0).groups.at(0)->name, "xmax");
}

TEST(ParallelFixedNodes, AValueThatIsNotFiniteNamesItsPoint) {
  const Mesh mesh = make_mesh({squares()});
  HeatCase input = plain_case();
  input.boundaries = {fixed_at({"xmax"}, "1 / (y - 1.5)")};
  EXPECT_THAT(error_of([&] { Posed(mesh, input, "0"); }),
              HasSubstr("case.yaml:9: error: temperature is not finite at (2, 1.5)"));
}

TEST(ParallelModel, CheckingCoefficientsNamesTheFault) {
  const Mesh mesh = make_mesh({squares()});
  const auto fault = [&](const HeatCase& input) {
    const HeatModel model = bind_heat_model(input, mesh);
    return error_of([&] { check_coefficients(model, 1); });
  };
  EXPECT_EQ(fault(with_conductivity(0, {"1 + x"})), "no error");
  EXPECT_THAT(fault(with_conductivity(0, {"2.5 - x - y"})), HasSubstr("conductivity is -0.5 at (1.5, 1.5)"));
  EXPECT_THAT(fault(with_conductivity(2, {"1", "x * y", "x * y", "1"})), HasSubstr("definite at (1.5, 1.5)"));
  HeatCase input = plain_case();
  input.materials[0].source = formula("sqrt(2.5 - x - y)", "source");
  EXPECT_THAT(fault(input), HasSubstr("source is not finite at (1.5, 1.5)"));
  input = plain_case();
  input.boundaries.push_back(convecting({"xmax"}, "y - 1", "0"));
  EXPECT_THAT(fault(input), HasSubstr("coefficient is -0.5 at (2, 0.5)"));
  input.boundaries[1] = convecting({"xmax"}, "1", "log(y - 1)");
  EXPECT_THAT(fault(input), HasSubstr("ambient is not finite at (2, 0.5)"));
}

}  // namespace
}  // namespace lobatto::test
