// What a restart compares of a case.
#include <gmock/gmock.h>

#include "case_fixture.h"
#include "input/rule_words.h"
#include "results/restart/case_identity.h"

namespace lobatto {
namespace {

using Identity = test::CaseFixture;

const std::string stepped_case = R"(mesh: {file: a}
analysis: transient
time: {end: 2, step: 0.5}
materials: [{conductivity: 1, density: 1, specific_heat: 1}]
)";

TEST_F(Identity, NamesTheKeyThatHasChanged) {
  const CheckpointEntries stored = case_identity(read(stepped_case), {});
  const std::pair<std::string, std::string> changes[] = {{"quadrature=5", "quadrature"},
                                                         {"stefan_boltzmann=1", "stefan_boltzmann"},
                                                         {"absolute_zero=-273.15", "absolute_zero"},
                                                         {"materials.0.density=2", "materials"},
                                                         {"points=[{at: [0], power: 1}]", "points"},
                                                         {"time.initial=1", "time.initial"},
                                                         {"report.a.max=temperature", "report"}};
  for (const auto& [assignment, key] : changes)
    EXPECT_EQ(changed_key(stored, read(stepped_case, {assignment}), {}), "`" + key + "` has changed");
  for (const char* assignment : {"time.end=9", "time.tolerance=0.1", "time.initial=0", "solver.rtol=0.1", "exact=x",
                                 "output.every=2", "output.fields=[]", "checkpoint.every=1"})
    EXPECT_EQ(changed_key(stored, read(stepped_case, {assignment}), {}), std::nullopt) << assignment;
}

TEST_F(Identity, ComparesAKeyThatIsAddedLaterUnlessItIsDeclaredFree) {
  using namespace schema;
  const Schema rules(
      record({constant().as("gravity", "").by_default("0"),
              record({constant().as("steps", "").free_to_change(), constant().as("damping", "")}).as("solver", "")}),
      {{"any", "steady"}}, {}, {});
  const auto with_text = [&](const char* text) {
    Case input;
    input.study = rules.studies.front();
    input.completed_text = text;
    return input;
  };
  const CheckpointEntries stored = case_identity(with_text("{gravity: 0, solver: {steps: 1}}"), {});
  EXPECT_EQ(changed_key(stored, with_text("{gravity: 0, solver: {steps: 2}}"), {}), std::nullopt);
  EXPECT_EQ(changed_key(stored, with_text("{gravity: 9}"), {}), "`gravity` has changed");
  EXPECT_EQ(changed_key(stored, with_text("{gravity: 0, solver: {damping: 1}}"), {}), "`solver.damping` has changed");

  // A checkpoint that is older than a key was made with its default.
  EXPECT_EQ(changed_key({}, with_text("{gravity: 0}"), {}), std::nullopt);
  EXPECT_EQ(changed_key({}, with_text("{gravity: 9}"), {}), "`gravity` has changed");
}

}  // namespace
}  // namespace lobatto
