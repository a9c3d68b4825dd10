#include "expression/features/transitions.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace lobatto {
namespace {

constexpr std::size_t most_knots = 4000;

/// Adds the knots of one interval. Returns false, and adds none, if there are too many, as for a sine of T over a vast
/// range.
bool add_knots(const Sweep& sweep, double from, double to, std::vector<double>& knots) {
  std::vector<Panel> breaks;
  std::size_t panels = 0;
  sweep.walk(from, to, [&](const Panel& panel) {
    if (panel.smoothness != Smoothness::smooth) breaks.push_back(panel);
    return ++panels < 10 * most_knots;
  });
  if (panels == 10 * most_knots) return false;

  // The search for a break leaves ever narrower panels around it, so the smooth intervals are walked again.
  std::vector<double> found{from};
  breaks.push_back({to, to});
  for (const Panel& next : breaks) {
    sweep.walk(found.back(), next.from, [&](const Panel& panel) {
      found.push_back(panel.to);
      return found.size() < most_knots;
    });
    found.push_back(next.to);
  }
  if (found.size() >= most_knots) return false;
  knots.insert(knots.end(), found.begin(), found.end());

  // Between two limit panels a feature may lie anywhere, depending on x or t, so that range is divided evenly.
  constexpr int divisions = 256;
  std::erase_if(breaks, [](const Panel& panel) { return !panel.is_limit; });
  for (std::size_t i = 1; i < breaks.size(); ++i)
    for (int k = 1; k < divisions; ++k)
      knots.push_back(std::lerp(breaks[i - 1].to, breaks[i].from, 1.0 * k / divisions));
  return true;
}

std::vector<double> knots_of(const Sweep& sweep, const Interval& range) {
  const double middle = range.middle();
  std::vector<double> knots{range.low, range.high};
  const std::vector<std::array<double, 2>> rows = sweep.expression().rows();
  for (const auto& row : rows) knots.push_back(row[0]);
  // Search the widest range that does not give too many knots.
  for (double reach = range.width() / 2; rows.empty() && reach > 1e-9 * range.width(); reach /= 30)
    if (add_knots(sweep, middle - reach, middle + reach, knots)) break;
  std::sort(knots.begin(), knots.end());
  knots.erase(std::unique(knots.begin(), knots.end()), knots.end());
  return knots;
}

/// A function of T alone, as straight segments that are fine enough to show its slopes.
class Profile {
 public:
  Profile(const Sweep& function, const Interval& range) {
    constexpr int segments = 4;
    const std::vector<double> knots = knots_of(function, range);
    for (std::size_t i = 1; i < knots.size(); ++i)
      for (int k = 0; k < segments; ++k) temperatures_.push_back(std::lerp(knots[i - 1], knots[i], 1.0 * k / segments));
    temperatures_.erase(std::unique(temperatures_.begin(), temperatures_.end()), temperatures_.end());
    for (const double at : temperatures_) values_.push_back(function.value(at));
    // Slopes near a pole are meaningless, and become NaN.
    const double huge = 1e9 * std::max(1.0, std::abs(function.value(range.middle())));
    for (std::size_t i = 1; i < temperatures_.size(); ++i) {
      const bool is_bounded = std::abs(values_[i - 1]) < huge && std::abs(values_[i]) < huge;
      slopes_.push_back(is_bounded ? (values_[i] - values_[i - 1]) / (temperatures_[i] - temperatures_[i - 1]) : NAN);
    }
  }

  void add_transitions(std::vector<Transition>& transitions) const {
    for (int peak = 1; peak + 1 < std::ssize(slopes_); ++peak) {
      // A fall straight after a rise is a transition of its own, however steep the rise is.
      const auto steepness = [&](int segment) { return std::copysign(1, slopes_[peak]) * slopes_[segment]; };
      if (slopes_[peak] == 0 || !(steepness(peak) > steepness(peak - 1) && steepness(peak) >= steepness(peak + 1)))
        continue;
      const int first = last_segment(peak, -1), last = last_segment(peak, 1);
      if (first == 0 || last + 1 == std::ssize(slopes_)) continue;
      const double low = values_[first], high = values_[last + 1];
      const Interval range{temperatures_[first], temperatures_[last + 1]};
      const bool is_jump = range.width() <= 1e-12 * std::max(1.0, std::abs(range.low));
      if (std::abs(high - low) > (is_jump ? 1e-9 : 0.05) * std::max(std::abs(low), std::abs(high)))
        transitions.push_back({range, high > low});
    }
  }

 private:
  /// The last segment on one side that is steep, or is part of a tail that dies away soon.
  int last_segment(int peak, int side) const {
    const auto slope_ratio = [&](int segment) { return slopes_[segment] / slopes_[peak]; };
    const auto has_next = [&](int segment) { return segment + side >= 0 && segment + side < std::ssize(slopes_); };
    const auto reach = [&](int segment) {
      return temperatures_[std::max(peak, segment) + 1] - temperatures_[std::min(peak, segment)];
    };
    int last = peak;
    while (has_next(last) && slope_ratio(last + side) >= 0.02 && slope_ratio(last + side) <= 1 + 1e-6) last += side;
    const double furthest = 10 * reach(last);
    while (has_next(last) && slope_ratio(last + side) > 1e-9 && slope_ratio(last + side) < 0.95 * slope_ratio(last) &&
           reach(last + side) < furthest)
      last += side;
    return last;
  }

  std::vector<double> temperatures_, values_;
  std::vector<double> slopes_;  ///< from each temperature to the next
};

}  // namespace

std::vector<double> temperature_knots(const Expression& coefficient, const VariableRanges& ranges) {
  if (!coefficient.depends_on(kernels::variable_temperature)) return {};
  return knots_of({coefficient, kernels::variable_temperature, ranges}, ranges[kernels::variable_temperature]);
}

std::vector<Transition> transitions_of(std::span<const Expression> coefficients, const VariableRanges& ranges) {
  constexpr std::size_t most = 16;
  std::vector<Transition> found;
  for (const Expression& coefficient : coefficients)
    if (coefficient.depends_on(kernels::variable_temperature))
      for (const Sweep& function : Sweep(coefficient, kernels::variable_temperature, ranges).univariate_parts())
        Profile(function, ranges[kernels::variable_temperature]).add_transitions(found);

  std::stable_sort(found.begin(), found.end(),
                   [](const Transition& a, const Transition& b) { return a.range.width() < b.range.width(); });
  std::vector<Transition> kept;
  for (const Transition& next : found) {
    const auto overlaps = [&](const Transition& one) {
      return one.range.low < next.range.high && next.range.low < one.range.high;
    };
    if (kept.size() < most && std::none_of(kept.begin(), kept.end(), overlaps)) kept.push_back(next);
  }
  std::sort(kept.begin(), kept.end(),
            [](const Transition& a, const Transition& b) { return a.range.low < b.range.low; });
  return kept;
}

std::vector<Interval> peaks_of(const Expression& coefficient, const VariableRanges& ranges) {
  const std::vector<Transition> transitions = transitions_of({&coefficient, 1}, ranges);
  std::vector<Interval> peaks;
  for (std::size_t i = 1; i < transitions.size(); ++i) {
    const Interval &before = transitions[i - 1].range, &after = transitions[i].range;
    if (transitions[i - 1].rises == transitions[i].rises) continue;
    const double edge = std::min(before.width(), after.width()) / 8;
    peaks.push_back({before.high - edge, after.low + edge});
  }
  return peaks;
}

}  // namespace lobatto
