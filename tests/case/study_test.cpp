// What a case's physics and analysis decide, and tables.
#include <fmt/core.h>

#include <algorithm>
#include <random>

#include "case/case_fixture.h"
#include "physics/heat/case.h"
#include "physics/solid/case.h"

namespace lobatto {
namespace {

using Studies = test::CaseFixture;

const std::string warming = R"(mesh: {file: a}
analysis: transient
time: {end: 2, step: 0.5}
materials: [{conductivity: 1, density: 1, specific_heat: 1, power: {table: [[0, 0], [2, 8]], of: t}}]
)";

const std::string bracket = R"(mesh: {file: a}
physics: hyperelasticity
materials: [{young: 2, poisson: 0.25}]
boundaries: [{groups: a, displacement: {y: 3}}, {groups: b, displacement: [1, 2]}, {groups: c, displacement: 4}]
)";

TEST_F(Studies, TablesInterpolateAndClamp) {
  std::mt19937 random(7);
  std::uniform_real_distribution<double> unit(0.1, 1);
  for (int count = 1; count < 12; ++count) {
    std::vector<std::array<double, 2>> rows(count);
    for (int row = 0; row < count; ++row) rows[row] = {row + 0.5 * unit(random), unit(random)};
    const Expression table = Expression::table(rows, kernels::variable_temperature, {}, "k").times(2);
    EXPECT_EQ(table({}, 0, -1), 2 * rows.front()[1]);
    EXPECT_EQ(table({}, 0, count), 2 * rows.back()[1]);
    for (int row = 1; row < count; ++row)
      EXPECT_NEAR(table({}, 0, 0.75 * rows[row - 1][0] + 0.25 * rows[row][0]),
                  1.5 * rows[row - 1][1] + 0.5 * rows[row][1], 1e-14);
  }
}

TEST_F(Studies, TimeRunsOnlyInATransientAnalysis) {
  const HeatCase input = heat_case_of(read(warming, {"materials.0.power.table.1.1=6"}));
  EXPECT_EQ(input.materials[0].power.value()({}, 0.5), 1.5);
  EXPECT_EQ(read(input.completed_text).completed_text, input.completed_text);

  EXPECT_THAT(refusal([&] { read(warming, {"analysis=steady"}); }), testing::HasSubstr("depends on the time t"));
  testing::internal::CaptureStderr();
  const HeatCase steady = heat_case_of(read(warming, {"analysis=steady", "materials.0.power=3"}));
  EXPECT_THAT(testing::internal::GetCapturedStderr(), testing::HasSubstr("time is not used"));
  EXPECT_EQ(steady.materials[0].power.value()({}), 3);
}

TEST_F(Studies, DisplacementsTakeThreeForms) {
  const SolidCase input = solid_case_of(read(bracket, {"boundaries.0.displacement.z=5"}), Kinematics::finite_strain);
  const auto values = [&](int entry) {
    std::string text;
    for (const auto& component : input.boundaries.at(entry).displacement.value().components)
      text += component ? fmt::format("{}", (*component)({})) : "-";
    return text;
  };
  EXPECT_EQ(values(0), "-35");
  EXPECT_EQ(values(1), "12-");
  EXPECT_EQ(values(2), "444");
  EXPECT_EQ(input.output.fields.front().value, "displacement");
  EXPECT_EQ(read(input.completed_text).completed_text, input.completed_text);
}

TEST_F(Studies, AModelHasItsOwnModuli) {
  EXPECT_THAT(test::refusal([&] { read(bracket, {"materials.0.model=mooney-rivlin"}); }),
              testing::HasSubstr("needs c10"));
  EXPECT_THAT(test::refusal([&] { read(bracket, {"materials.0.bulk=1"}); }), testing::HasSubstr("has no bulk"));
}

}  // namespace
}  // namespace lobatto
