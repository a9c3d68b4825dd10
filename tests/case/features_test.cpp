#include <fmt/core.h>

#include <cmath>
#include <random>

#include "case/case_fixture.h"
#include "expression/features/transitions.h"

namespace lobatto {
namespace {

constexpr VariableRanges unit_ranges{{{0, 1}, {0, 1}, {0, 1}, {0, 100}, {-1e4, 1e4}}};

Expression formula(const std::string& text) { return Expression::parse(text, {}, {"a.yaml", 3}, "source"); }

std::vector<double> breaks_of(const std::string& text, Smoothness kind) {
  std::vector<double> times;
  double reached = 0;
  Sweep(formula(text), kernels::variable_time, unit_ranges).walk(0, 100, [&](const Panel& panel) {
    EXPECT_EQ(panel.from, reached) << text;
    reached = panel.to;
    if (panel.smoothness == kind && (times.empty() || panel.to > times.back() + 1e-10)) times.push_back(panel.to);
    return true;
  });
  EXPECT_EQ(reached, 100) << text;
  return times;
}

auto at_times(const std::vector<double>& times) { return testing::Pointwise(testing::DoubleNear(1e-10), times); }

TEST(Sweep, FindsAPulseHoweverNarrow) {
  std::mt19937 random(7);
  for (int trial = 0; trial < 50; ++trial) {
    const double middle = std::uniform_real_distribution<double>(2, 98)(random);
    const double half = std::pow(10, std::uniform_real_distribution<double>(-8, 0)(random));
    const std::string distance = fmt::format("abs(t - {})", middle);
    EXPECT_THAT(breaks_of(fmt::format("{} < {} ? 3 * x : 0", distance, half), Smoothness::jump),
                at_times({middle - half, middle + half}));
    EXPECT_THAT(breaks_of(fmt::format("max(0, {} - {})", half, distance), Smoothness::kink),
                at_times({middle - half, middle, middle + half}));
  }
}

TEST(Sweep, FindsEverySwitchOfACycle) {
  std::vector<double> switches;
  for (int cycle = 0; cycle < 10; ++cycle) switches.insert(switches.end(), {10.0 * cycle + 1.5, 10.0 * cycle + 3.5});
  EXPECT_THAT(breaks_of("sin(2 * pi * t / 10) > cos(pi / 5)", Smoothness::jump), at_times(switches));
}

TEST(Sweep, FindsNoBreakInWhatIsSmooth) {
  for (const char* text : {"sin(t) * exp(-t / 30)", "t < 200 ? t : 0", "x < 0.5 ? t : 0", "tanh(1e4 * (t - 3))"})
    for (const Smoothness kind : {Smoothness::kink, Smoothness::jump})
      EXPECT_THAT(breaks_of(text, kind), testing::IsEmpty()) << text;
}

TEST(Transitions, AreFoundWhereACoefficientJumpsOrPeaks) {
  const std::vector<Expression> ice{formula("T < 273 ? 2.2 : 0.6")};
  const std::vector<Transition> found = transitions_of(ice, unit_ranges);
  ASSERT_EQ(found.size(), 1);
  EXPECT_FALSE(found[0].rises);
  EXPECT_NEAR(found[0].range.middle(), 273, 1e-9);

  const std::vector<Interval> peaks = peaks_of(formula("1 + 100 * exp(-((T - 50) / 0.01)^2)"), unit_ranges);
  ASSERT_EQ(peaks.size(), 1);
  EXPECT_NEAR(peaks[0].middle(), 50, 0.01);
  EXPECT_THAT(peaks_of(formula("1 + 0.01 * T"), unit_ranges), testing::IsEmpty());
}

}  // namespace
}  // namespace lobatto
