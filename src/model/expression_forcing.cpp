#include "model/expression_forcing.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "basis/quadrature.h"
#include "solvers/time/tableau.h"

namespace lobatto {
namespace {

/// Calls visit(time, weight) for each point of a Gauss rule on the panel.
template <class Visit>
void sample_panel(const Panel& panel, const Visit& visit) {
  static const Quadrature rule = gauss_legendre(5);
  for (int i = 0; i < rule.size(); ++i)
    visit(std::lerp(panel.from, panel.to, rule.points[i][0]), rule.weights[i] * (panel.to - panel.from));
}

/// The width of the shortest pulse that steps can resolve at this time. Times have 16 digits, and the steps inside a
/// pulse need some of them, more so if the pulse is curved.
double shortest_pulse(double time, double end, bool is_straight) {
  return std::max((is_straight ? 1e-10 : 1e-8) * time, 1e-15 * end);
}

/// Refuses pulses narrower than shortest_pulse(), unless they are a negligible part of `whole`, the integral of |value
/// - median|. `suspects` are the panels that are narrow enough to contain such a pulse.
void refuse_short_pulses(const Sweep& sweep, std::span<const Panel> suspects, double median, double whole, double end) {
  const auto height = [&](double time) { return time < 0 ? 0 : std::abs(sweep.value(time) - median); };
  double lost = 0;
  for (const Panel& panel : suspects) {
    const double width = shortest_pulse(panel.to, end, sweep.is_flat(panel) || !sweep.expression().rows().empty());
    sample_panel(panel, [&](double time, double weight) {
      const double here = height(time);
      if (std::isfinite(here) && std::max(height(time - width), height(time + width)) < here / 2) lost += weight * here;
    });
    if (lost > 1e-3 * whole)
      throw input_error(sweep.expression().place(),
                        fmt::format("{} has a pulse at t = {:.6g} that is too short for steps to follow at that time",
                                    sweep.expression().key(), panel.to),
                        fmt::format("Spread what it puts in over {:.0e} or more.", 10 * width));
  }
}

/// The expression's code as numbers, to recognise duplicates.
std::vector<double> fingerprint_of(const Expression& expression) {
  std::vector<double> numbers;
  for (const auto& [operation, argument, number] : expression.code())
    numbers.insert(numbers.end(), {static_cast<double>(operation), static_cast<double>(argument), number});
  for (const auto& field : expression.given_fields())
    numbers.insert(numbers.end(), field->name.begin(), field->name.end());
  return numbers;
}

}  // namespace

ExpressionForcing::ExpressionForcing(std::span<const Expression> expressions, const VariableRanges& ranges) {
  std::set<std::vector<double>> known;
  for (const Expression& expression : expressions) {
    if (!expression.depends_on(kernels::variable_time) || !known.insert(fingerprint_of(expression)).second) continue;
    const Sweep whole(expression, kernels::variable_time, ranges);
    if (!whole.is_univariate()) sweeps_.push_back(whole);
    for (const Sweep& sweep : whole.univariate_parts()) {
      sweeps_.push_back(sweep);
      const bool is_table = !expression.rows().empty();  // between its knots, a step integrates it exactly
      const TimeFunction function = measure(sweep, ranges[kernels::variable_time].high);
      if (!is_table) functions_.push_back(function);
    }
  }
}

ExpressionForcing::TimeFunction ExpressionForcing::measure(const Sweep& sweep, double end) {
  constexpr int most_panels = 50'000;
  constexpr int intervals = 8;
  std::vector<std::array<double, 2>> samples;  // each a value and its weight
  std::vector<Panel> narrow;
  const auto note_if_narrow = [&](const Panel& panel) {
    if (panel.to - panel.from < 2 * shortest_pulse(panel.to, end, false)) narrow.push_back(panel);
  };
  int panels = 0;
  double reached = 0, total = 0;
  for (int i = 0; i < intervals && panels < most_panels; ++i)
    sweep.walk(end * i / intervals, end * (i + 1) / intervals, [&](const Panel& panel) {
      sample_panel(panel, [&](double time, double weight) {
        const double value = sweep.value(time);
        if (!std::isfinite(value)) return;
        samples.push_back({value, weight});
        total += weight;
      });
      note_if_narrow(panel);
      reached = panel.to;
      return ++panels < most_panels;
    });
  if (panels * end > 1e10 * reached)
    throw input_error(
        sweep.expression().place(),
        fmt::format("{} changes so fast that following it to time.end would take over a hundred million steps",
                    sweep.expression().key()),
        "Give its mean over a cycle instead, or an earlier end.");
  // The last pulses of a long train are the hardest to follow.
  if (panels >= most_panels)
    sweep.walk(std::max(reached, end - reached / 10), end, [&](const Panel& panel) {
      note_if_narrow(panel);
      return ++panels < 2 * most_panels;
    });

  TimeFunction function{sweep};
  std::sort(samples.begin(), samples.end());
  double below = 0;
  for (const auto& [value, weight] : samples) {
    function.median = value;
    if ((below += weight) >= total / 2) break;
  }
  for (const auto& [value, weight] : samples) function.spread += std::abs(value - function.median) * weight / total;
  refuse_short_pulses(sweep, narrow, function.median, function.spread * total, end);
  return function;
}

std::optional<double> ExpressionForcing::first_break(double from, double to) const {
  std::optional<double> first;
  for (const Sweep& sweep : sweeps_)
    sweep.walk(from, first.value_or(to), [&](const Panel& panel) {
      if (panel.smoothness != Smoothness::smooth) first = panel.to;
      return panel.smoothness == Smoothness::smooth;
    });
  return first;
}

bool ExpressionForcing::jumps_within(double from, double to) const {
  bool jumps = false;
  for (const Sweep& sweep : sweeps_)
    sweep.walk(from, to, [&](const Panel& panel) {
      jumps = jumps || panel.smoothness == Smoothness::jump;
      return !jumps;
    });
  return jumps;
}

bool ExpressionForcing::is_resolved(double from, double to, double tolerance) const {
  return std::all_of(functions_.begin(), functions_.end(),
                     [&](const TimeFunction& function) { return resolves(function, from, to, tolerance); });
}

// A step sees only the parabola through the values at its stages, and integrates that parabola inexactly. The sum of
// both errors must stay below the tolerance times the integral of |value - median|. Over a whole run the errors then
// add up to about the tolerance times the energy of the pulses, however many and however narrow they are.
bool ExpressionForcing::resolves(const TimeFunction& function, double from, double to, double tolerance) {
  constexpr int most_panels = 300;
  constexpr double inner = tr_bdf2.inner_time;
  const Sweep& sweep = function.sweep;
  const double length = to - from;
  const double first = sweep.value(from);
  const double slope = (sweep.value(from + inner * length) - first) / inner;
  const double bend = (sweep.value(to) - first - slope) / (1 - inner);
  const double stepped_square = tr_bdf2.weights[1] * inner * inner + tr_bdf2.weights[2];

  double error = std::abs(bend * (stepped_square - 1.0 / 3)) * length;
  double size = (function.spread + 1e-9 * std::abs(function.median)) * length;
  int panels = 0;
  sweep.walk(from, to, [&](const Panel& panel) {
    sample_panel(panel, [&](double time, double weight) {
      const double part = (time - from) / length;
      const double value = sweep.value(time);
      error += weight * std::abs(value - first - part * (slope + (part - inner) * bend));
      size += weight * std::abs(value - function.median);
    });
    return ++panels < most_panels;
  });
  return panels < most_panels && !(error > tolerance * size);  // a NaN passes here, and the step reports it
}

}  // namespace lobatto
