#include "estimate/history_errors.h"

#include <algorithm>
#include <charconv>
#include <cmath>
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

/// The errors of the steps from a time s on add up to error_constant h^2 (y''(end) - y''(s)). Those of early steps are
/// mostly in modes that have decayed since, so s is late, and the sum is scaled to the whole time. The median over s
/// passes over the corners of the loads, which the steps land on.
double diffusive_step_error(const History& history) {
  constexpr double gross_error = 0.03;  // the stepper divides a step that errs by more
  const History late = late_part(history, 4);
  std::vector<double> changes = derivatives_of(late, 2);
  if (changes.size() < 2) return gross_error * history.range();
  const double last = changes.back();
  changes.pop_back();
  for (double& change : changes) change = std::abs(change - last);
  const auto median = changes.begin() + std::ssize(changes) / 2;
  std::ranges::nth_element(changes, median);
  return std::min(6 * error_constant * mean_square_step(late) * *median, gross_error * history.range());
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
  const double speed = root_mean_square(derivatives_of(history, 1));
  const double frequency = speed > 0 ? root_mean_square(derivatives_of(history, 2)) / speed : 0;
  return (optional_number(*damping, "mass").value_or(0) +
          optional_number(*damping, "stiffness").value_or(0) * frequency * frequency) /
         2;
}

/// Both the steps and the mesh change the periods, and so the errors of the phase add up until damping takes them.
PathErrors vibration_errors(const History& history, const Case& input, double energy_error) {
  const double range = history.range();
  if (history.times.size() < 4) return {.of_steps = range / 4};
  const double damping = damping_rate(late_part(history, 4), input);
  const auto kept = [&](std::size_t row) { return std::exp(-damping * (history.times.back() - history.times[row])); };
  const std::vector<double> jerks = derivatives_of(history, 3);
  double of_steps = 0, travel = 0;
  for (std::size_t i = 0; i < jerks.size(); ++i)
    of_steps += kept(i + 3) * error_constant * std::abs(jerks[i]) * std::pow(mean_step(history, i, 3), 3);
  for (std::size_t i = 1; i < history.values.size(); ++i)
    travel += kept(i) * std::abs(history.values[i] - history.values[i - 1]);
  return {.of_steps = std::min(1.5 * of_steps, range), .of_rates = std::min(energy_error / 2 * travel, range)};
}

/// The backward Euler rule is exact while the stresses keep their direction, and errs by up to half the second
/// difference where they turn. Later flow erases the errors of earlier steps. A lone bend is where yielding begins or
/// the load turns back, which costs little.
double load_step_error(const History& history) {
  const History late = late_part(history, 3);
  std::vector<double> bends = derivatives_of(late, 2);
  for (std::size_t i = 0; i < bends.size(); ++i) bends[i] = std::abs(bends[i]) * std::pow(mean_step(late, i, 2), 2);
  double error = 0.01 * std::accumulate(bends.begin(), bends.end(), 0.0);
  for (std::size_t i = 2; i < bends.size(); ++i) error += 0.25 * std::min({bends[i - 2], bends[i - 1], bends[i]});
  return bends.empty() ? 0.005 * history.range() : error;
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
  // A report's name may hold a line break, inside quotes.
  std::size_t start = 0;
  for (bool is_quoted = false; start < text.size() && (is_quoted || text[start] != '\n'); ++start)
    is_quoted = is_quoted != (text[start] == '"');
  for (const std::string& line : split(text.substr(start), '\n')) {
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

PathErrors path_errors(const History& history, const Case& input, double energy_error) {
  if (input.analysis != Analysis::transient) return {.of_steps = depends_on_path(input) ? load_step_error(history) : 0};
  if (!input.physics->solves_temperature) return vibration_errors(history, input, energy_error);
  return {.of_steps = diffusive_step_error(history), .of_rates = energy_error * decay_sensitivity(history)};
}

double step_error_of_extreme(const History& history) {
  const std::span<const double> values = history.values;
  std::size_t last = values.size() - 1;
  while (last > 0 && values[last - 1] == values[last]) --last;
  if (last == 0) return 0;
  // The last rows that each set a record show how the peak bends, and so how far it may rise between two rows.
  const auto is_record = [&](std::size_t row) { return values[row] != values[row - 1]; };
  std::size_t end = last;
  while (end >= 3 && !(is_record(end) && is_record(end - 1) && is_record(end - 2))) --end;
  if (end < 3) return 0.03 * history.range();
  const History rise{history.times.subspan(end - 3, 4), values.subspan(end - 3, 4)};
  const std::vector<double> bends = derivatives_of(rise, 2);
  return std::max(std::abs(bends[0]), std::abs(bends[1])) * std::pow(mean_step(history, last - 1, 1), 2) / 4;
}

}  // namespace lobatto
