#include "estimate/history_errors.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <numeric>

#include "base/text.h"
#include "model/physics.h"

namespace lobatto {
namespace {

/// A step of length h errs by this times h^3 y''', in TR-BDF2. Noh and Bathe's method has from half of it to all.
constexpr double error_constant = 0.04;

/// For each run of order + 1 rows, the derivative of that order of the polynomial through them.
std::vector<double> derivatives_of(const History& history, std::size_t order) {
  std::vector<double> table(history.values.begin(), history.values.end());
  for (std::size_t k = 1; k <= order && !table.empty(); ++k) {
    for (std::size_t i = 0; i + 1 < table.size(); ++i)
      table[i] = static_cast<double>(k) * (table[i + 1] - table[i]) / (history.times[i + k] - history.times[i]);
    table.pop_back();
  }
  return table;
}

/// The second half of the time, but at least so many rows if there are that many.
History late_part(const History& history, std::size_t least_rows) {
  const std::size_t count = history.times.size();
  const std::size_t middle = std::ranges::lower_bound(history.times, history.times.back() / 2) - history.times.begin();
  const std::size_t first = std::min(middle, count - std::min(count, least_rows));
  return {history.times.subspan(first), history.values.subspan(first)};
}

double mean_step(const History& history, std::size_t first, std::size_t steps) {
  return (history.times[first + steps] - history.times[first]) / static_cast<double>(steps);
}

/// The mean over the time, not over the steps.
double mean_square_step(const History& history) {
  double cubes = 0;
  for (std::size_t i = 0; i + 1 < history.times.size(); ++i) cubes += std::pow(mean_step(history, i, 1), 3);
  return cubes / (history.times.back() - history.times.front());
}

double root_mean_square(std::span<const double> numbers) {
  const double squares = std::inner_product(numbers.begin(), numbers.end(), numbers.begin(), 0.0);
  return numbers.empty() ? 0 : std::sqrt(squares / static_cast<double>(numbers.size()));
}

/// The errors of the steps added up, each as far as it has not decayed at this rate by the end.
double sum_of_step_errors(const History& history, double decay_rate) {
  const std::vector<double> third = derivatives_of(history, 3);
  double sum = 0;
  for (std::size_t i = 0; i < third.size(); ++i)
    sum += std::exp(-decay_rate * (history.times.back() - history.times[i + 3])) * error_constant * std::abs(third[i]) *
           std::pow(mean_step(history, i, 3), 3);
  return sum;
}

/// The rate of decay or the angular frequency that the history shows.
double typical_rate(const History& history) {
  const double speed = root_mean_square(derivatives_of(history, 1));
  return speed > 0 ? root_mean_square(derivatives_of(history, 2)) / speed : std::numeric_limits<double>::max();
}

/// The errors of the steps from a time s on add up to error_constant h^2 (y''(end) - y''(s)). Those of early steps are
/// mostly in modes that have decayed since, so s is late. Unless the loads make the report swing, the sum is then
/// scaled to the whole time. The median over s passes over the corners of the loads, which the steps land on.
double late_step_error(const History& late) {
  std::vector<double> changes = derivatives_of(late, 2);
  if (changes.size() < 2) return std::numeric_limits<double>::infinity();
  const double last = changes.back();
  changes.pop_back();
  for (double& change : changes) change = std::abs(change - last);
  const auto median = changes.begin() + std::ssize(changes) / 2;
  std::ranges::nth_element(changes, median);
  const bool swings = std::abs(late.values.back() - late.values.front()) < 0.9 * late.range();
  return (swings ? 2 : 6) * error_constant * mean_square_step(late) * *median;
}

/// Whether it has a load that the steps do not integrate exactly, as they do a table.
bool has_formula_in_time(const Value& value) {
  if (value.key == "temperature") return false;
  if (value.meaning) return value.kind == Value::Kind::scalar && value.meaning->depends_on(kernels::variable_time);
  return std::ranges::any_of(value.children, has_formula_in_time);
}

/// What the steps have put in too much or too little of a load stays in the body until it has leaked out.
double stored_step_error(const History& history, const History& late, const Case& input) {
  const auto has_formula = [&](const char* key) {
    return std::ranges::any_of(entries_of(input.document, key), has_formula_in_time);
  };
  if (!has_formula("materials") && !has_formula("boundaries") && !has_formula("points")) return 0;
  const bool leaks = std::ranges::any_of(entries_of(input.document, "boundaries"), [](const Value& entry) {
    return entry.find("temperature") || entry.find("convection") || entry.find("radiation");
  });
  const double kept = std::min(std::abs(history.values.back()), std::abs(history.values.back() - history.values[0]));
  return kept > 0 ? kept / history.range() * sum_of_step_errors(history, leaks ? typical_rate(late) : 0) : 0;
}

double diffusive_step_error(const History& history, const Case& input) {
  constexpr double gross_error = 0.015;  // of the change; the stepper divides a step that errs by much more
  const History late = late_part(history, 4);
  return std::max(std::min(late_step_error(late), gross_error * late_part(history, 2).range()),
                  std::min(stored_step_error(history, late, input), gross_error / 3 * history.range()));
}

/// If y relaxes as exp(-r t), an error in r changes it by t y' times that relative error. Up to r t = 2, this is no
/// more than the error of any solution's values.
double decay_sensitivity(const History& history) {
  const History late = late_part(history, 3);
  const std::vector<double> rates = derivatives_of(late, 1);
  if (rates.size() < 2 || !std::ranges::is_sorted(rates, std::greater(), [&](double rate) { return rate / rates[0]; }))
    return 0;
  const double ratio = rates.front() / rates.back(), end = history.times.back();
  if (!(ratio > 1) || !std::isfinite(ratio)) return 0;
  const double decay_times = std::log(ratio) * end / (late.times[rates.size() - 1] - late.times.front());
  return decay_times > 2 ? end * std::abs(rates.back()) * (1 - 2 / decay_times) : 0;
}

/// The rate at which Rayleigh's damping takes the amplitude of the vibration that the history shows.
double damping_rate(const History& history, const Case& input) {
  const Value* damping = input.document.find("damping");
  if (damping == nullptr) return 0;
  const double frequency = std::min(typical_rate(history), 1 / mean_step(history, 0, 1));
  return (optional_number(*damping, "mass").value_or(0) +
          optional_number(*damping, "stiffness").value_or(0) * frequency * frequency) /
         2;
}

/// Both the steps and the mesh change the periods, and so the errors of the phase add up until damping takes them.
PathErrors vibration_errors(const History& history, const Case& input, double energy_error) {
  const double range = history.range();
  if (history.times.size() < 4) return {.of_steps = range / 4};
  const double damping = damping_rate(late_part(history, 4), input);
  double travel = 0;
  for (std::size_t i = 1; i < history.values.size(); ++i)
    travel += std::exp(-damping * (history.times.back() - history.times[i])) *
              std::abs(history.values[i] - history.values[i - 1]);
  return {.of_steps = std::min(1.5 * sum_of_step_errors(history, damping), range),
          .of_rates = std::min(energy_error / 2 * travel, range)};
}

/// The backward Euler rule errs by a share of the change in one step, which grows with the angle through which the
/// stresses turn. The history does not show that angle, so the shares are those of typical cases. The rule is exact
/// where the history is straight, or has only a corner.
double load_step_error(const History& whole, const Case& input) {
  constexpr double share_if_loads_grow_together = 0.007, share_in_any_order = 0.12;
  constexpr double share_of_range = 0.04;  // a step that is far longer than the elastic range errs no more for that
  const History history = input.study.has_time ? whole : late_part(whole, 3);
  const std::vector<double> bends = derivatives_of(history, 2);
  const std::size_t run = std::min<std::size_t>(bends.size(), 3);  // a corner between two rows makes two bends
  double largest = 0;
  for (std::size_t first = 0; first + run <= bends.size(); ++first) {
    bool is_curved = true;
    for (std::size_t i = first; i < first + run; ++i)
      is_curved = is_curved && std::abs(bends[i]) * std::pow(mean_step(history, i, 2), 2) > 1e-6 * whole.range();
    for (std::size_t i = first; is_curved && i <= first + run && i + 1 < history.values.size(); ++i)
      largest = std::max(largest, std::abs(history.values[i + 1] - history.values[i]));
  }
  const double share = input.study.has_time ? share_in_any_order : share_if_loads_grow_together;
  return std::min(share * largest, share_of_range * whole.range());
}

double bend_around(const History& history, std::size_t row) {
  return derivatives_of({history.times.subspan(row - 1, 3), history.values.subspan(row - 1, 3)}, 2).front();
}

/// How far the parabola through a row that is a local extreme, and through its neighbours, goes beyond it. If the next
/// row is level with it, that may be a plateau, and so the rows before tell how the history bends.
double overshoot_at(const History& history, std::size_t row) {
  const double before = mean_step(history, row - 1, 1), rise = history.values[row] - history.values[row - 1];
  if (std::abs(history.values[row + 1] - history.values[row]) <= 1e-6 * std::abs(rise))
    return row < 2 ? 0 : std::abs(bend_around(history, row - 1)) * before * before / 8;
  const double bend = bend_around(history, row), slope = rise / before + bend * before / 2;
  return slope * slope / std::abs(2 * bend);
}

/// The same for a row at a break of the loads, where the history has a corner. The parabola of either side may still
/// turn back before it gets there.
double overshoot_beside(const History& history, std::size_t row, std::span<const double> breaks) {
  double largest = 0;
  for (const std::size_t middle : {row - 1, row + 1}) {
    if (middle == 0 || middle + 1 == history.times.size() || std::ranges::binary_search(breaks, history.times[middle]))
      continue;
    const double span = history.times[row] - history.times[middle], bend = bend_around(history, middle);
    const double rise = history.values[row] - history.values[middle], slope = rise / span + bend * span / 2;
    if (slope * span * rise < 0) largest = std::max(largest, slope * slope / std::abs(2 * bend));
  }
  return largest;
}

/// The mesh and the steps round off the corner that a wave front makes. If a peak bends far more sharply than the rise
/// before it would let a sine, or if that rise is straight, this is how much higher the corner of the rise would be.
double rounding_of_corner(const History& history, std::size_t peak, double sign) {
  std::size_t start = peak;
  while (start > 0 && sign * history.values[start - 1] < sign * history.values[start]) --start;
  const double duration = history.times[peak] - history.times[start];
  const double slope = std::abs(history.values[peak] - history.values[start]) / duration;
  const double turning_time = slope / std::abs(bend_around(history, peak));
  double steepest = 0;
  for (std::size_t row = start; row < peak; ++row)
    steepest = std::max(steepest, std::abs(history.values[row + 1] - history.values[row]) / mean_step(history, row, 1));
  const bool is_straight = peak - start >= 4 && steepest < 1.3 * slope;  // a sine has 1.57
  return duration > (is_straight ? 4 : 15) * turning_time ? slope * turning_time / 2 : 0;
}

}  // namespace

double History::range() const {
  const auto [least, most] = std::ranges::minmax(values);
  return most - least;
}

double History::typical_size() const {
  double mean = 0;
  for (std::size_t i = 1; i < times.size(); ++i)
    mean += std::abs(values[i]) * (times[i] - times[i - 1]) / (times.back() - times.front());
  return mean;
}

std::vector<std::vector<double>> columns_of_history(std::string_view text) {
  std::vector<std::vector<double>> columns;
  for (const std::string& line : split(text.substr(text.find('\n') + 1), '\n')) {
    const std::vector<std::string> cells = split(line, ',');
    if (cells.size() > columns.size() + 1) columns.resize(cells.size() - 1);
    for (std::size_t i = 1; i < cells.size(); ++i)
      std::from_chars(cells[i].data(), cells[i].data() + cells[i].size(), columns[i - 1].emplace_back());
  }
  return columns;
}

bool depends_on_path(const Case& input) {
  const auto yields = [](const Value& material) { return material.find("yield") != nullptr; };
  const auto rubs = [](const Value& contact) { return optional_number(contact, "friction").value_or(0) > 0; };
  return input.has_steps && (std::ranges::any_of(entries_of(input.document, "materials"), yields) ||
                             std::ranges::any_of(entries_of(input.document, "contacts"), rubs));
}

bool vibrates(const Case& input) { return input.analysis == Analysis::transient && !input.physics->solves_temperature; }

PathErrors path_errors(const History& history, const Case& input, double energy_error) {
  if (input.analysis != Analysis::transient)
    return {.of_steps = depends_on_path(input) ? load_step_error(history, input) : 0};
  if (vibrates(input)) return vibration_errors(history, input, energy_error);
  return {.of_steps = diffusive_step_error(history, input), .of_rates = energy_error * decay_sensitivity(history)};
}

double step_error_of_extreme(const History& history, std::span<const double> breaks, double sign, const Case& input) {
  const std::span<const double> values = history.values;
  const auto height = [&](double value) { return sign * value; };
  const std::size_t peak = std::ranges::max_element(values, {}, height) - values.begin();
  double between_rows = 0;
  for (std::size_t row = 1; row + 1 < values.size(); ++row) {
    if (height(values[row]) <= height(values[row - 1]) || height(values[row]) < height(values[row + 1])) continue;
    const bool is_corner = !vibrates(input) && std::ranges::binary_search(breaks, history.times[row]);
    const double overshoot = is_corner ? overshoot_beside(history, row, breaks) : overshoot_at(history, row);
    between_rows = std::max(between_rows, height(values[row] - values[peak]) + 2 * overshoot);
  }
  if (peak == 0) return between_rows;
  const double until_then = path_errors({history.times.first(peak + 1), values.first(peak + 1)}, input, 0).of_steps;
  if (!vibrates(input) || peak + 1 == values.size()) return between_rows + until_then;
  // Most of a vibration's error is in its phase, which moves a peak but leaves its height.
  return between_rows + until_then / 4 + rounding_of_corner(history, peak, sign);
}

}  // namespace lobatto
