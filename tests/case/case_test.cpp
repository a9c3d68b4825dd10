#include "physics/heat/case.h"

#include <fmt/core.h>

#include <fstream>
#include <sstream>

#include "case/case_fixture.h"
#include "run/case_schema.h"

namespace lobatto {
namespace {

using test::full_case;
using test::refusal;
using test::smallest_case;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;
using CaseFile = test::CaseFixture;
using Overrides = test::CaseFixture;
using ParallelCase = test::CaseFixture;

std::string joined(const GroupNames& names) {
  std::string text;
  for (const auto& name : names) text += name.value + ";";
  return text;
}

void expect_full_physics(const HeatCase& input) {
  ASSERT_EQ(input.materials.size(), 3U);
  const HeatMaterialEntry& matrix = input.materials[0];
  EXPECT_EQ(joined(matrix.groups), "fins;7;");
  EXPECT_EQ(matrix.conductivity.rank, 2);
  EXPECT_EQ(matrix.conductivity.entries.at(3)({}), 3);
  EXPECT_TRUE(matrix.power.value().is_constant());
  EXPECT_EQ(matrix.power.value()({}), 5);
  EXPECT_TRUE(matrix.source.is_zero());
  const HeatMaterialEntry& diagonal = input.materials[1];
  EXPECT_EQ(joined(diagonal.groups), "base: lower #1;");
  EXPECT_EQ(diagonal.conductivity.rank, 1);
  EXPECT_EQ(diagonal.conductivity.entries.at(1)({1, 0, 0}), 6);
  EXPECT_EQ(diagonal.reaction({}), 0.25);
  EXPECT_EQ(input.materials[2].conductivity.entries.at(0)({2, 4, 0}), 4);
  EXPECT_EQ(input.materials[2].source({}), 2e7);

  ASSERT_EQ(input.boundaries.size(), 3U);
  EXPECT_EQ(input.boundaries[0].temperature.value()({}), 293.15 + 10);
  EXPECT_EQ(joined(input.boundaries[1].groups), "skin;null;");
  EXPECT_EQ(input.boundaries[1].heat_flux.value()({0, 2, 0}), -2);
  EXPECT_EQ(input.boundaries[1].convection.value().coefficient({}), 25);
  EXPECT_EQ(input.boundaries[1].convection.value().ambient({}), 293.15);
  EXPECT_EQ(input.boundaries[2].power.value()({}), 2);
  EXPECT_EQ(input.exact.at(0)({0.5, 0, 0}), 1);
}

void expect_full_reports(const Case& input) {
  std::vector<std::string> reports;
  std::vector<ReportKind> kinds;
  for (const ReportEntry& report : input.reports) {
    reports.push_back(report.name + "|" + report.field.value + "|" + joined(report.groups));
    kinds.push_back(report.kind);
  }
  EXPECT_EQ(reports, (std::vector<std::string>{"Sensor|heat_flux_x|fins;", "hot spot|temperature|", "cold|temperature|",
                                               "average|heat_flux_magnitude|fins;skin;", "total|heat_flux|",
                                               "lost||skin;", "energy||", "Energy||all;"}));
  EXPECT_EQ(kinds, (std::vector{ReportKind::probe, ReportKind::max, ReportKind::min, ReportKind::mean,
                                ReportKind::integral, ReportKind::of_physics, ReportKind::energy, ReportKind::energy}));
  EXPECT_THAT(input.reports.at(0).at, ElementsAre(0.01, 0));
}

void expect_full_case(const Case& input, const std::filesystem::path& folder) {
  EXPECT_EQ(input.mesh.file, std::filesystem::canonical(folder) / "meshes/heat sink.msh");
  EXPECT_EQ(input.mesh.scale, 1e-3);
  EXPECT_EQ(input.mesh.refine, 2);
  EXPECT_EQ(input.mesh.periodic, true);
  EXPECT_EQ(input.degree.value, 4);
  EXPECT_EQ(input.quadrature.value, 7);
  EXPECT_EQ(input.parameters, (Parameters{{"ambient", 293.15}, {"hot", 293.15 + 10}, {"mm", 1e-3}}));
  EXPECT_EQ(input.solver.rtol, 1e-11);
  EXPECT_EQ(input.solver.max_iterations, 1000);
  EXPECT_EQ(input.solver.krylov, KrylovMethod::petsc);
  EXPECT_EQ(input.solver.preconditioner, PreconditionerKind::amg);
  EXPECT_FALSE(input.solver.mixed_precision);
  EXPECT_TRUE(input.solver.deterministic);
  EXPECT_EQ(input.solver.smoother, SmootherKind::schwarz);
  EXPECT_EQ(joined(input.output.fields), "heat_flux;");
  EXPECT_TRUE(input.output.matrix);
  expect_full_physics(heat_case_of(input));
  expect_full_reports(input);
}

TEST_F(ParallelCase, IsReadOnEveryRank) { expect_full_case(read(full_case), folder.path()); }

TEST_F(ParallelCase, FailsOnEveryRank) {
  expect_refused(smallest_case + "degre: 3", 3, "Did you mean 'degree'?");
  EXPECT_THAT(refusal([&] { read_case(folder.path() / "absent.yaml", {}, Communicator::world()); }),
              HasSubstr("absent.yaml: error: cannot read the case file"));
  EXPECT_THAT(refusal([&] { read_case(folder.path(), {}, Communicator::world()); }), HasSubstr("is a directory"));
}

TEST_F(CaseFile, HasDefaults) {
  const Case input = read(smallest_case);
  const Box box = input.mesh.box.value();
  EXPECT_THAT(box.cells, ElementsAre(2, 2));
  EXPECT_EQ(box.shape, Shape::quadrilateral);
  EXPECT_EQ(box.upper[1] - box.lower[1], 1);
  EXPECT_EQ(box.kershaw, 1);
  EXPECT_EQ(input.mesh.scale, 1);
  EXPECT_EQ(input.degree.value, 2);
  EXPECT_EQ(input.quadrature.value, 4);
  EXPECT_EQ(input.solver.rtol, 1e-8);
  EXPECT_EQ(input.solver.max_iterations, 10000);
  EXPECT_EQ(input.solver.krylov, KrylovMethod::cg);
  EXPECT_EQ(input.solver.preconditioner, PreconditionerKind::automatic);
  EXPECT_TRUE(input.solver.mixed_precision);
  EXPECT_EQ(joined(input.output.fields), "temperature;heat_flux;");
  EXPECT_EQ(input.boundaries_place.line, 1);
  EXPECT_THAT(input.completed_text, StartsWith("format: 1\n"));
  EXPECT_THAT(input.completed_text, HasSubstr("\nquadrature: 4\n"));
  EXPECT_EQ(read(smallest_case + "boundaries:\nsolver:\nreport:\n").completed_text, input.completed_text);
  EXPECT_TRUE(read(smallest_case + "output: {fields: []}").output.fields.empty());
}

TEST_F(CaseFile, RemembersLines) {
  const HeatCase input = heat_case_of(read(full_case));
  EXPECT_EQ(input.mesh.place.line, 2);
  EXPECT_EQ(input.materials[1].place.line, 13);
  EXPECT_EQ(input.materials[1].reaction.place().line, 15);
  EXPECT_EQ(input.boundaries[1].groups[1].place.line, 22);
  EXPECT_EQ(input.reports[1].place.line, 30);
}

TEST_F(CaseFile, RepeatsFromAnotherFolder) {
  const std::string completed = read(full_case).completed_text;
  EXPECT_THAT(completed, HasSubstr("hot: ambient + 10"));
  const test::ScratchFolder other;
  const Case again = read_case(other.write("again.yaml", completed), {}, Communicator::world());
  expect_full_case(again, folder.path());
  EXPECT_EQ(again.completed_text, completed);
}

TEST_F(CaseFile, RepeatsAwkwardNames) {
  for (const std::string name : {"~",   "<<",   "a, b", "- a", "#a", "a #b", "*a",
                                 "{a}", "\"",   "a\\b", "a?",  "(a", " a ",  "007",
                                 "---", "Null", "!a",   "%a",  "@a", "|",    "\u00e9\u20ac\U0001F525"}) {
    const Case input = read(fmt::format("{0}report:\n  '{1}': {{heat_flow: ['{1}']}}", smallest_case, name));
    const Case again = read(input.completed_text);
    EXPECT_EQ(again.reports.at(0).name, name);
    EXPECT_EQ(again.reports.at(0).groups.at(0).value, name);
  }
}

TEST_F(CaseFile, TakesALongChainOfParameters) {
  std::ostringstream text;
  text << smallest_case << "parameters:\n";
  for (int i = 0; i < 5000; ++i) text << "  p" << i << ": p" << i + 1 << " + 1\n";
  EXPECT_EQ(read(text.str() + "  p5000: 0").parameters.at("p0"), 5000);
}

TEST_F(Overrides, ReplaceCreateAppendAndRemove) {
  const HeatCase input = heat_case_of(
      read(smallest_case + "Degree: 3\nparameters: {k: 1, K: 2}\nexact: x\n",
           {"DEGREE=5", "solver.rtol=1d-3", "parameters.K=k + 6", "mesh.box.cells.2=9", "mesh.box.upper=[1, 2, K]",
            "materials.0.conductivity='x == 0 ? K : 1'", "boundaries.0={groups: xmin, power: 1}", "exact=null",
            "report.Hot.max=temperature", "output.fields.0=heat_flux_x"}));
  EXPECT_EQ(input.quadrature.value, 7);
  EXPECT_EQ(input.solver.rtol, 1e-3);
  EXPECT_EQ(input.parameters, (Parameters{{"K", 7}, {"k", 1}}));
  EXPECT_EQ(input.mesh.box.value().shape, Shape::hexahedron);
  EXPECT_EQ(input.mesh.box.value().upper, (Point{1, 2, 7}));
  EXPECT_EQ(input.materials[0].conductivity.entries[0]({}), 7);
  EXPECT_EQ(input.boundaries.size(), 1U);
  EXPECT_TRUE(input.exact.empty());
  EXPECT_EQ(input.reports.at(0).name, "Hot");
  EXPECT_EQ(joined(input.output.fields), "heat_flux_x;heat_flux;");
  EXPECT_EQ(read(input.completed_text).degree.value, 5);
}

TEST_F(Overrides, LeaveOtherUsersOfAnAnchorAlone) {
  const HeatCase input =
      heat_case_of(read("mesh: {file: a.msh}\nmaterials: [&m {conductivity: 1}, *m, {<<: *m}, {<<: *m}]",
                        {"materials.0.conductivity=2", "materials.3.conductivity=3"}));
  std::vector<double> values;
  for (const HeatMaterialEntry& material : input.materials) values.push_back(material.conductivity.entries[0]({}));
  EXPECT_THAT(values, ElementsAre(2, 1, 1, 3));
}

TEST_F(Overrides, AreBlamedForTheirFaults) {
  const std::pair<std::string, std::string> examples[] = {{"degree", "needs a key and a value"},
                                                          {"degree=", "needs a key and a value"},
                                                          {"solver..rtol=1", "needs a key and a value"},
                                                          {"degree=0", "from 1 to 12"},
                                                          {"degree.a=1", "has no part 'a'"},
                                                          {"solver.rtl=1", "Did you mean 'rtol'?"},
                                                          {"solver={rtl: 1}", "Did you mean 'rtol'?"},
                                                          {"materials.2.source=1", "has no entry '2'"},
                                                          {"materials.source=1", "has no entry 'source'"},
                                                          {"materials.1.source=1", "needs conductivity"},
                                                          {"materials.0.conductivity=-1", "must be above 0"},
                                                          {"mesh.file=a.msh", "null removes it"},
                                                          {"mesh.box.cells=[1, 2", "not closed"},
                                                          {"exact=x ? 1 : 2", "without quotes"},
                                                          {"quadrature=0", "from 1 to 20"}};
  for (const auto& example : examples) {
    const std::string message = refusal([&] { read(smallest_case, {example.first}); });
    EXPECT_THAT(message, StartsWith("--set " + example.first + ": error: "));
    EXPECT_THAT(message, HasSubstr(example.second));
  }
}

TEST_F(Overrides, OfAnUnusedParameterAreAnnouncedOrRefused) {
  const auto notices = [&](const std::string& assignment) {
    testing::internal::CaptureStderr();
    read(full_case, {assignment});
    return testing::internal::GetCapturedStderr();
  };
  EXPECT_THAT(refusal([&] { read(full_case, {"parameters.ambeint=1"}); }), HasSubstr("Did you mean 'ambient'?"));
  EXPECT_THAT(notices("parameters.trial=1"), HasSubstr("no expression uses the parameter 'trial'"));
  EXPECT_EQ(notices("parameters.ambient=1"), "");
}

TEST(CaseReference, IsCurrent) {
  std::ostringstream page;
  page << std::ifstream(test::source_folder() / "docs/case-reference.md").rdbuf();
  EXPECT_EQ(page.str(), reference_page(case_schema())) << "Run: lobatto schema --markdown > docs/case-reference.md";
}

}  // namespace
}  // namespace lobatto
