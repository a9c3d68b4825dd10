#include "results/harmonic_reports.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <limits>
#include <map>
#include <numbers>
#include <utility>

#include "base/text.h"
#include "model/fields/solution_blend.h"
#include "results/reports.h"

namespace lobatto {
namespace {

constexpr double half_cycle = std::numbers::pi;

/// From above -180 up to 180.
double phase_in_degrees(double angle) {
  const double degrees = std::remainder(angle, 2 * half_cycle) * 180 / half_cycle;
  return degrees <= -180 + 1e-9 ? 180 : degrees + 0.0;
}

/// Refines the highest of three angles that are `step` apart, by parabolas through ever closer ones.
double climb_to_peak(const std::function<double(double)>& height, double middle, double step) {
  double left = middle - step, right = middle + step;
  for (int taken = 0; taken < 20; ++taken) {
    const double rise = (height(middle) - height(left)) / (middle - left);
    const double fall = (height(middle) - height(right)) / (right - middle);
    const double move = (rise * (right - middle) - fall * (middle - left)) / (2 * (rise + fall));
    if (!(std::abs(move) > 1e-5)) break;
    const double next = middle + move;
    if (height(next) >= height(middle)) {
      (move > 0 ? left : right) = std::exchange(middle, next);
    } else {
      (move > 0 ? right : left) = next;
    }
  }
  return middle;
}

/// The angle at which a function of the cycle is highest. At any one place it is made of the first two harmonics, so a
/// few samples find its humps.
double angle_of_peak(const std::function<double(double)>& height, const Cycle& cycle, bool is_even) {
  const int count = (cycle.is_standing() ? 1 : 8) * (is_even ? 1 : 2);
  const double step = (is_even ? 1 : 2) * half_cycle / count;
  std::vector<double> samples(count);
  for (int k = 0; k < count; ++k) samples[k] = height(cycle.peak_angle() + k * step);
  const auto highest = std::ranges::max_element(samples);
  double best = cycle.peak_angle() + static_cast<double>(highest - samples.begin()) * step;
  for (int k = 0; k < count && !cycle.is_standing(); ++k) {
    const bool is_hump = samples[k] >= samples[(k + 1) % count] && samples[k] > samples[(k + count - 1) % count];
    if (!is_hump || samples[k] < *highest - 0.05 * std::abs(*highest)) continue;
    const double angle = climb_to_peak(height, cycle.peak_angle() + k * step, step);
    if (height(angle) > height(best)) best = angle;
  }
  return best;
}

/// The amplitudes and the phases of one report.
std::pair<ReportValue, ReportValue> peak_over_cycle(const Reports& report, const Cycle& cycle, bool is_even) {
  const double period = (is_even ? 1 : 2) * half_cycle;
  std::map<long, ReportValue> known;  // by the angle, rounded
  const auto at = [&](double angle) -> const ReportValue& {
    const long key = std::lround(1e9 * std::remainder(angle - cycle.peak_angle(), period));
    if (!known.contains(key)) known[key] = report(cycle.at(angle)).front();
    return known[key];
  };
  ReportValue amplitude = at(cycle.peak_angle()), phase = amplitude;
  for (std::size_t i = 0; i < amplitude.values.size(); ++i) {
    const double angle = angle_of_peak([&](double trial) { return at(trial).values[i]; }, cycle, is_even);
    amplitude.values[i] = at(angle).values[i];
    amplitude.at = at(angle).at;
    phase.values[i] = phase_in_degrees(-std::remainder(angle, period));
  }
  phase.at.clear();
  return {amplitude, phase};
}

bool is_linear_report(const ReportEntry& entry, const Observables& observables) {
  if (entry.kind == ReportKind::of_physics) return entry.keys.find("linearize") == nullptr;
  if (entry.kind == ReportKind::max || entry.kind == ReportKind::energy) return false;
  if (entry.kind == ReportKind::value) return true;
  const std::optional<Measure>& measure = find_field(observables.fields, entry.field).measure;
  return !measure || measure->kind == Measure::Kind::component;
}

bool is_even_report(const ReportEntry& entry, const Observables& observables) {
  if (entry.field.value.empty()) return entry.kind == ReportKind::energy;
  const std::optional<Measure>& measure = find_field(observables.fields, entry.field).measure;
  return measure && measure->kind == Measure::Kind::norm;
}

void check_harmonic_report(const ReportEntry& entry, const Case& input) {
  if (entry.kind == ReportKind::min)
    throw input_error(entry.place, "a harmonic analysis gives the peak of each report over the cycle, and no `min`",
                      "Use `max`. The least of a component is minus its `max`, and that of principal_3 is minus the "
                      "`max` of principal_1.");
  const auto clash = std::ranges::find(input.reports, entry.name + "_phase", &ReportEntry::name);
  if (clash != input.reports.end() && entry.kind != ReportKind::value)
    throw input_error(clash->place, fmt::format("this name is taken by the phase of report {}", in_quotes(entry.name)),
                      "Rename one of them.");
}

}  // namespace

Cycle::Cycle(const Solution& real, const Solution& imaginary) : real_(&real), imaginary_(&imaginary) {
  const Communicator& communicator = real.space->mesh->communicator;
  const std::size_t owned = static_cast<std::size_t>(real.space->owned_count) * real.components;
  double largest = 0;
  for (std::size_t i = 0; i < owned; ++i)
    largest = std::max({largest, std::abs(real.values[i]), std::abs(imaginary.values[i])});
  const double unit = std::max(communicator.max(largest), std::numeric_limits<double>::min());
  std::array<double, 3> sums{};
  for (std::size_t i = 0; i < owned; ++i) {
    const double a = real.values[i] / unit, b = imaginary.values[i] / unit;
    sums = {sums[0] + a * a, sums[1] + b * b, sums[2] + a * b};
  }
  communicator.reduce(std::span<double>(sums), MPI_SUM);
  peak_angle_ = std::atan2(-2 * sums[2], sums[0] - sums[1]) / 2;
  is_standing_ = sums[1] == 0;
}

Solution Cycle::combination(double a, double b) const {
  Solution sum = *real_;
  blend(sum, b, *imaginary_, a);
  return sum;
}

Solution Cycle::at(double angle) const { return combination(std::cos(angle), -std::sin(angle)); }

HarmonicReports::HarmonicReports(const Case& input, const Mesh& mesh, const Observables& observables) : input_(&input) {
  std::vector<ReportEntry> linear;
  for (const ReportEntry& entry : input.reports) {
    check_harmonic_report(entry, input);
    std::optional<Peaked>& peaked = peaked_.emplace_back();
    if (is_linear_report(entry, observables)) {
      linear.push_back(entry);
    } else {
      peaked = {bind_reports({&entry, 1}, input.quadrature.value, mesh, observables),
                is_even_report(entry, observables)};
    }
  }
  linear_ = bind_reports(linear, input.quadrature.value, mesh, observables);
}

HarmonicReports::Values HarmonicReports::operator()(const Cycle& cycle) const {
  // Reactions are shared out with the help of the loads and the fixed values, which the imaginary part alone lacks.
  const std::vector<ReportValue> reals = linear_(cycle.real());
  const std::vector<ReportValue> sums = cycle.is_standing() || reals.empty() ? reals : linear_(cycle.combination(1, 1));
  Values values;
  std::size_t next = 0;
  for (const std::optional<Peaked>& peaked : peaked_) {
    auto [amplitude, phase] =
        peaked ? peak_over_cycle(peaked->report, cycle, peaked->is_even) : std::pair(reals[next], reals[next]);
    for (std::size_t i = 0; !peaked && i < amplitude.values.size(); ++i) {
      const double real = reals[next].values[i], imaginary = sums[next].values[i] - real;
      amplitude.values[i] = std::hypot(real, imaginary);
      phase.values[i] = real == 0 && imaginary == 0 ? 0 : phase_in_degrees(std::atan2(imaginary, real));
    }
    next += peaked ? 0 : 1;
    phase.name += "_phase";
    values.amplitudes.push_back(std::move(amplitude));
    values.phases.push_back(std::move(phase));
  }
  return values;
}

std::vector<ReportValue> HarmonicReports::listed(Values values) const {
  std::vector<ReportValue> all;
  for (std::size_t i = 0; i < values.amplitudes.size(); ++i) {
    all.push_back(std::move(values.amplitudes[i]));
    if (input_->reports[i].kind != ReportKind::value) all.push_back(std::move(values.phases[i]));
  }
  return all;
}

}  // namespace lobatto
