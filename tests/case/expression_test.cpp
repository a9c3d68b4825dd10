#include <fmt/core.h>

#include <cmath>
#include <numbers>
#include <random>

#include "base/suggest.h"
#include "case/case_fixture.h"
#include "expression/features/temperature_line.h"

namespace lobatto {
namespace {

using testing::HasSubstr;

Expression parsed(const std::string& text) {
  return Expression::parse(text, {{"Ambient", 20}}, {"a.yaml", 3}, "source");
}

std::string fault_in(const std::string& text) {
  return test::refusal([&] { parsed(text); });
}

std::string repeated(const std::string& text, int count) {
  std::string whole;
  while (count-- > 0) whole += text;
  return whole;
}

TEST(Expression, FollowsTheRulesOfPrecedence) {
  const std::pair<const char*, double> examples[] = {{"1 + x * y", 7},
                                                     {"(1 + x) * y", 9},
                                                     {"-x^2", -4},
                                                     {"x^y^2", 512},
                                                     {"x^-1", 0.5},
                                                     {"2^-x^2", 0.0625},
                                                     {"12 / x / y", 2},
                                                     {"10 - x - y", 5},
                                                     {"x - -y", 5},
                                                     {"+x * -y", -6},
                                                     {"1/2", 0.5},
                                                     {"z^3", -64},
                                                     {"z^-2", 0.0625},
                                                     {"z^x", 16},
                                                     {"z^0", 1},
                                                     {"(z/2)^21", -2097152},
                                                     {"x + 1 < y + 1", 1},
                                                     {"x <= 2", 1},
                                                     {"x > 2", 0},
                                                     {"x >= 2", 1},
                                                     {"x == y", 0},
                                                     {"x != y", 1},
                                                     {"x < 1 ? 1 : x < 3 ? 2 : 3", 2},
                                                     {"x ? y < 0 ? 4 : 5 : 6", 5},
                                                     {"10 - (x > y ? 1 : z) * 2", 18},
                                                     {"min(x, y, z)", -4},
                                                     {"max(x, y)", 3},
                                                     {"t + Ambient", 25},
                                                     {"1.E-3 + 1d-3 + .5D0 + 1e+1", 10.502},
                                                     {"pi", std::numbers::pi}};
  for (const auto& [text, value] : examples) EXPECT_DOUBLE_EQ(parsed(text)({2, 3, -4}, 5), value) << text;
}

TEST(Expression, HasEveryFunctionAndItsDerivative) {
  const double a = 0.3;
  const std::pair<const char*, double> examples[] = {{"sin({})", std::sin(a)},
                                                     {"cos({})", std::cos(a)},
                                                     {"tan({})", std::tan(a)},
                                                     {"asin({})", std::asin(a)},
                                                     {"acos({})", std::acos(a)},
                                                     {"atan({})", std::atan(a)},
                                                     {"sinh({})", std::sinh(a)},
                                                     {"cosh({})", std::cosh(a)},
                                                     {"tanh({})", std::tanh(a)},
                                                     {"exp({})", std::exp(a)},
                                                     {"log({})", std::log(a)},
                                                     {"log10({})", std::log10(a)},
                                                     {"sqrt({})", std::sqrt(a)},
                                                     {"abs(-{})", a},
                                                     {"erf({})", std::erf(a)},
                                                     {"atan2({}, -2)", std::atan2(a, -2)},
                                                     {"atan2(2, {})", std::atan2(2, a)},
                                                     {"{0}^{0}", std::pow(a, a)},
                                                     {"(1 - {})^-3", std::pow(1 - a, -3)},
                                                     {"min(1, {})", a},
                                                     {"max(0, {})", a},
                                                     {"{0} / (1 + {0})", a / (1 + a)}};
  for (const auto& [pattern, value] : examples) {
    SCOPED_TRACE(pattern);
    const Expression folded = parsed(fmt::format(fmt::runtime(pattern), "0.3"));
    EXPECT_TRUE(folded.is_constant());
    EXPECT_DOUBLE_EQ(folded({}), value);

    const Expression f = parsed(fmt::format(fmt::runtime(pattern), "y"));
    Point gradient{};
    EXPECT_DOUBLE_EQ(f.with_gradient({0, a, 0}, gradient), value);
    constexpr double step = 1e-6;
    EXPECT_NEAR(gradient[1], (f({0, a + step, 0}) - f({0, a - step, 0})) / (2 * step), 1e-8);
    EXPECT_EQ(gradient[0], 0);
  }
}

TEST(Expression, KeepsGradientsFiniteWhereTheyExist) {
  Point gradient{};
  EXPECT_EQ(parsed("x > 0 ? sqrt(x) * log(x) : 3 * y").with_gradient({-1, 2, 0}, gradient), 6);
  EXPECT_EQ(gradient, (Point{0, 3, 0}));
  EXPECT_EQ(parsed("x^2 * z + y^2.5 + (x + 1)^20").with_gradient({-2, 0, 1}, gradient), 5);
  EXPECT_EQ(gradient, (Point{-24, 0, 4}));
  EXPECT_EQ(parsed("sqrt(t) + x").with_gradient({}, gradient), 0);
  EXPECT_EQ(gradient, (Point{1, 0, 0}));
}

TEST(Expression, NeverHidesANan) {
  for (const char* text : {"max(sqrt(x), 0)", "min(0, sqrt(x))", "sqrt(x) > 1", "sqrt(x) ? 1 : 2", "sqrt(x)^0"})
    EXPECT_TRUE(std::isnan(parsed(text)({-1, 0, 0}))) << text;
}

TEST(Expression, KnowsWhatItDependsOn) {
  const Expression f = parsed("Ambient > 0 ? y * T : x");
  EXPECT_FALSE(f.depends_on(kernels::variable_x));
  EXPECT_TRUE(f.depends_on(kernels::variable_y));
  EXPECT_TRUE(f.depends_on(kernels::variable_temperature));
  EXPECT_TRUE(parsed("Ambient < 0 ? 1 / 0 : 0").is_zero());
  EXPECT_EQ(parsed("2 * sin(pi / Ambient)").code().size(), 1U);
}

TEST(Expression, Scales) {
  EXPECT_EQ(parsed("3").times(2)({}), 6);
  for (const double x : {0.0, 1.0}) EXPECT_EQ(parsed("x ? 4 : 5").times(2)({x, 0, 0}), x != 0 ? 8 : 10);
}

/// A random formula, and its value at x = 0.75 by plain recursion.
std::pair<std::string, double> random_formula(std::mt19937& random, int depth) {
  if (depth == 0)
    return random() % 2 == 0 ? std::pair<std::string, double>{"x", 0.75} : std::pair<std::string, double>{"1.25", 1.25};
  const auto [a, u] = random_formula(random, static_cast<int>(random() % depth));
  const auto [b, v] = random_formula(random, depth - 1);
  switch (random() % 6) {
    case 0: return {fmt::format("({} + {})", a, b), u + v};
    case 1: return {fmt::format("({} - {})", a, b), u - v};
    case 2: return {fmt::format("({} * {})", a, b), u * v};
    case 3: return {fmt::format("atan2({}, {})", a, b), std::atan2(u, v)};
    case 4: return {fmt::format("({} < 1 ? {} : x)", a, b), u < 1 ? v : 0.75};
    default: return {fmt::format("(x < 1.25 - {0} ? {0} : -{1})", a, b), 0.75 < 1.25 - u ? u : -v};
  }
}

TEST(Expression, AgreesWithPlainRecursion) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 300; ++trial) {
    const auto [text, value] = random_formula(random, 7);
    ASSERT_EQ(parsed(text)({0.75, 0, 0}), value) << text;
  }
}

TEST(Expression, HasLimitsFarFromRealUse) {
  const auto differences = [](int count) { return repeated("x - (", count - 1) + "x" + repeated(")", count - 1); };
  EXPECT_EQ(parsed(differences(kernels::expression_stack_size)).times(2)({1, 0, 0}), 0);
  EXPECT_THAT(fault_in(differences(kernels::expression_stack_size + 1)), HasSubstr("the limit is 16"));
  EXPECT_EQ(parsed(repeated("1 + x * (", 40) + "1" + repeated(")", 40))({1, 0, 0}), 41);
  EXPECT_EQ(parsed(repeated("x + ", 50000) + "x")({1, 0, 0}), 50001);
  for (const char* opening : {"(", "-", "x^", "sin(", "x ? 1 : "}) {
    const std::string message = fault_in(repeated(opening, 20000) + "1");
    EXPECT_THAT(message, HasSubstr("nested more than"));
    EXPECT_LT(message.size(), 400U);
  }
}

TEST(Expression, PointsAtTheFault) {
  EXPECT_THAT(fault_in("2 * ambient + 1"), testing::StartsWith("a.yaml:3: error: in source, unknown name 'ambient'\n"
                                                               "  2 * ambient + 1\n"
                                                               "      ^\n"
                                                               "  Did you mean 'Ambient'?"));
  const std::pair<const char*, const char*> examples[] = {{"", "the expression ends"},
                                                          {"(x + 1", "expected ')'"},
                                                          {"x + 1)", "found ')'"},
                                                          {"x ? 1", "expected ':'"},
                                                          {"2x", "product with *"},
                                                          {"205 W/mK", "without its unit"},
                                                          {"1,5", "decimal comma"},
                                                          {"x**2", "a^b"},
                                                          {"0 < x < 1", "cannot be chained"},
                                                          {"x = 1", "=="},
                                                          {"x > 0 && y > 0", "(a < b) * (c < d)"},
                                                          {"2 \u00d7 x", "found '\u00d7'"},
                                                          {"SIN(x)", "Did you mean 'sin'?"},
                                                          {"sin x", "is a function"},
                                                          {"sin(1, 2)", "number of arguments"},
                                                          {"max(x)", "number of arguments"},
                                                          {"atan2(1, 2, 3)", "number of arguments"},
                                                          {"1e999", "out of range"},
                                                          {"1 / 0", "not finite"},
                                                          {"max(log(-1), 0)", "not finite"},
                                                          {"1.2.3", "found '.3'"}};
  for (const auto& [text, words] : examples) EXPECT_THAT(fault_in(text), HasSubstr(words));
}

TEST(TemperatureLine, HasTheValuesOfItsFormula) {
  std::mt19937 random(5);
  std::uniform_real_distribution<double> size(0.5, 2);
  constexpr const char* steps[] = {"({0}) + {1}", "{1} + ({0})", "({0}) - {1}", "{1} - ({0})",
                                   "({0}) * {1}", "{1} * ({0})", "({0}) / {1}", "-({0})"};
  for (int trial = 0; trial < 500; ++trial) {
    std::string text = "T";
    for (int step = trial % 7; step > 0; --step)
      text = fmt::format(fmt::runtime(steps[random() % std::size(steps)]), text, size(random));
    const Expression formula = parsed(text);
    const auto [value, slope, origin] = line_of(formula).value_or(TemperatureLine{NAN});
    for (const double t : {-3.0, 0.0, 11.0})
      EXPECT_NEAR(value + slope * (t - origin), formula({}, 0, t), 1e-12) << text;
  }
}

TEST(TemperatureLine, KeepsTheDigitsNearItsOrigin) {
  for (const char* text : {"1 + 0.3 * (T - 1e12)", "1 - (1e12 - T) * 0.3"}) {
    const auto [value, slope, origin] = line_of(parsed(text)).value_or(TemperatureLine{NAN});
    EXPECT_DOUBLE_EQ(value + slope * (1e12 + 1 - origin), 1.3) << text;
  }
}

TEST(TemperatureLine, IsNotFoundInOtherFormulas) {
  for (const char* text : {"T * T", "1 / T", "T + x", "T * t", "abs(T)", "T < 1 ? T : 1", "max(T, 0)", "2^T", "T / 0"})
    EXPECT_FALSE(line_of(parsed(text))) << text;
}

TEST(Suggestions, AreOnlyCloseNames) {
  const std::vector<std::string> names{"inlet", "outlet", "conductivity", "x"};
  EXPECT_EQ(nearest_name("inlett", names), "inlet");
  EXPECT_EQ(nearest_name("OUTELT", names), "outlet");
  EXPECT_EQ(nearest_name("cond", names), "conductivity");
  EXPECT_EQ(nearest_name("wall", names), "");
  EXPECT_EQ(did_you_mean("k", names), "");
  EXPECT_THAT(listed(std::vector<std::string>(32, "a")), testing::EndsWith("a, a and 2 more"));
}

}  // namespace
}  // namespace lobatto
