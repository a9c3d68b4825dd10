#include "model/signals.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "basis/quadrature.h"
#include "solvers/time/tableau.h"

namespace lobatto {
namespace {

/// Calls visit(time, weight) for a rule on the panel.
template <class Visit>
void sample_panel(const Panel& panel, const Visit& visit) {
  static const Quadrature rule = gauss_legendre(5);
  for (int i = 0; i < rule.size(); ++i)
    visit(std::lerp(panel.from, panel.to, rule.points[i][0]), rule.weights[i] * (panel.to - panel.from));
}

/// Times have 16 digits, and the steps need some of those to cross a pulse: more if it is curved.
double shortest_pulse(double time, double end, bool is_straight) {
  return std::max((is_straight ? 1e-10 : 1e-8) * time, 1e-15 * end);
}

/// Refuses pulses that are shorter than that, unless they are a negligible part of `whole`, the integral of
/// |value - median|. `suspects` are the panels that are narrow enough to hold one.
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

/// Equal for expressions that are the same function.
std::vector<double> fingerprint_of(const Expression& expression) {
  std::vector<double> numbers;
  for (const auto& [operation, argument, number] : expression.code())
    numbers.insert(numbers.end(), {static_cast<double>(operation), static_cast<double>(argument), number});
  return numbers;
}

}  // namespace

Signals::Signals(std::span<const Expression> expressions, const VariableRanges& ranges) {
  std::set<std::vector<double>> known;
  for (const Expression& expression : expressions) {
    if (!expression.depends_on(kernels::variable_time) || !known.insert(fingerprint_of(expression)).second) continue;
    const Sweep whole(expression, kernels::variable_time, ranges);
    if (!whole.is_signal()) sweeps_.push_back(whole);
    for (const Sweep& sweep : whole.signals()) {
      sweeps_.push_back(sweep);
      const bool is_table = !expression.rows().empty();  // between its knots, a step integrates it exactly
      const Signal signal = measure(sweep, ranges[kernels::variable_time].high);
      if (!is_table) signals_.push_back(signal);
    }
  }
}

Signals::Signal Signals::measure(const Sweep& sweep, double end) {
  constexpr int most_panels = 50'000;
  constexpr int stretches = 8;
  std::vector<std::array<double, 2>> samples;  // each a value and its weight
  std::vector<Panel> narrow;
  int panels = 0;
  double reached = 0, total = 0;
  for (int i = 0; i < stretches && panels < most_panels; ++i)
    sweep.walk(end * i / stretches, end * (i + 1) / stretches, [&](const Panel& panel) {
      sample_panel(panel, [&](double time, double weight) {
        const double value = sweep.value(time);
        if (!std::isfinite(value)) return;
        samples.push_back({value, weight});
        total += weight;
      });
      if (panel.to - panel.from < 2 * shortest_pulse(panel.to, end, false)) narrow.push_back(panel);
      reached = panel.to;
      return ++panels < most_panels;
    });
  if (panels * end > 1e10 * reached)
    throw input_error(
        sweep.expression().place(),
        fmt::format("{} changes so fast that following it to time.end would take over a hundred million steps",
                    sweep.expression().key()),
        "Give its mean over a cycle instead, or an earlier end.");

  Signal signal{sweep};
  std::sort(samples.begin(), samples.end());
  double below = 0;
  for (const auto& [value, weight] : samples) {
    signal.median = value;
    if ((below += weight) >= total / 2) break;
  }
  for (const auto& [value, weight] : samples) signal.spread += std::abs(value - signal.median) * weight / total;
  refuse_short_pulses(sweep, narrow, signal.median, signal.spread * total, end);
  return signal;
}

std::optional<double> Signals::first_break(double from, double to) const {
  std::optional<double> first;
  for (const Sweep& sweep : sweeps_)
    sweep.walk(from, first.value_or(to), [&](const Panel& panel) {
      if (panel.smoothness != Smoothness::smooth) first = panel.to;
      return panel.smoothness == Smoothness::smooth;
    });
  return first;
}

bool Signals::jumps_within(double from, double to) const {
  bool jumps = false;
  for (const Sweep& sweep : sweeps_)
    sweep.walk(from, to, [&](const Panel& panel) {
      jumps = jumps || panel.smoothness == Smoothness::jump;
      return !jumps;
    });
  return jumps;
}

bool Signals::is_resolved(double from, double to, double tolerance) const {
  return std::all_of(signals_.begin(), signals_.end(),
                     [&](const Signal& signal) { return resolves(signal, from, to, tolerance); });
}

// The step knows only the parabola through the values at its stages, and integrates that inexactly. Both errors are
// held to the integral of |value - median|, so that over a whole run they add up to about the tolerance times the
// energy of the pulses, however many and however narrow those are.
bool Signals::resolves(const Signal& signal, double from, double to, double tolerance) {
  constexpr int most_panels = 300;
  constexpr double inner = tr_bdf2.inner_time;
  const Sweep& sweep = signal.sweep;
  const double length = to - from;
  const double first = sweep.value(from);
  const double slope = (sweep.value(from + inner * length) - first) / inner;
  const double bend = (sweep.value(to) - first - slope) / (1 - inner);
  const double stepped_square = tr_bdf2.weights[1] * inner * inner + tr_bdf2.weights[2];

  double error = std::abs(bend * (stepped_square - 1.0 / 3)) * length;
  double size = (signal.spread + 1e-9 * std::abs(signal.median)) * length;
  int panels = 0;
  sweep.walk(from, to, [&](const Panel& panel) {
    sample_panel(panel, [&](double time, double weight) {
      const double part = (time - from) / length;
      const double value = sweep.value(time);
      error += weight * std::abs(value - first - part * (slope + (part - inner) * bend));
      size += weight * std::abs(value - signal.median);
    });
    return ++panels < most_panels;
  });
  return panels < most_panels && !(error > tolerance * size);  // a NaN is for the step itself to report
}

}  // namespace lobatto
