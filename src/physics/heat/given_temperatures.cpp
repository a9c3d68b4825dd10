#include "physics/heat/given_temperatures.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "model/sampling/mapped_points.h"

namespace lobatto {
namespace {

/// A few times that show the range of a value during the run: evenly spaced ones, and those at which each of its parts
/// in t alone is least and greatest, however briefly.
std::vector<double> sample_times(const Expression& value, const VariableRanges& ranges) {
  if (!value.depends_on(kernels::variable_time)) return {0};
  constexpr int intervals = 8;
  constexpr int most_panels = 20'000;
  const double end = ranges[kernels::variable_time].high * (1 - 1e-14);  // a switch at the very end has no effect
  std::vector<double> times;
  for (int i = 0; i <= intervals; ++i) times.push_back(end * i / intervals);
  for (const auto& [knot, level] : value.rows())
    if (knot > 0 && knot < end) times.push_back(knot);
  if (!value.rows().empty()) return times;

  for (const Sweep& function : Sweep(value, kernels::variable_time, ranges).univariate_parts()) {
    double least = 0, greatest = 0;
    Interval values{function.value(0), function.value(0)};
    int panels = 0;
    function.walk(0, end, [&](const Panel& panel) {
      for (int i = 1; i <= intervals && panel.smoothness == Smoothness::smooth; ++i) {
        const double time = std::lerp(panel.from, panel.to, 1.0 * i / intervals);
        const double found = function.value(time);
        if (found < values.low) least = time;
        if (found > values.high) greatest = time;
        values = hull(values, {found, found});
      }
      return ++panels < most_panels;
    });
    times.insert(times.end(), {least, greatest});
  }
  return times;
}

/// The ambient temperature that a load depending on T implies: the lowest one, up to `highest`, at which the load falls
/// through 0 as T rises. NaN if there is none.
double implied_ambient(const Expression& load, const Point& at, double time, double highest) {
  constexpr int intervals = 16;
  constexpr double lowest = -274;
  const auto heat = [&](double temperature) { return load(at, time, temperature); };
  for (int i = 0; i < intervals; ++i) {
    double below = std::lerp(lowest, highest, 1.0 * i / intervals);
    double above = std::lerp(lowest, highest, (i + 1.0) / intervals);
    const bool heats = heat(below) > 0;
    const auto is_past = [&](double temperature) { return heats ? heat(temperature) <= 0 : heat(temperature) < 0; };
    if (!(heat(below) >= 0) || !is_past(above)) continue;
    for (int halving = 0; halving < 60; ++halving) (is_past((below + above) / 2) ? above : below) = (below + above) / 2;
    // An Arrhenius rate that only underflows, or has its pole, does not count.
    if (const double fall = heat(above - 1) - heat(above + 1); fall > 1e-50 && fall < 1e50) return above;
  }
  return std::numeric_limits<double>::quiet_NaN();
}

/// The range and mean of a number of given temperatures, each sampled at the centres of its entities.
class TemperatureStatistics {
 public:
  /// Samples over the time range of `run`; or, if that is null, at t = 0.
  explicit TemperatureStatistics(const VariableRanges* run = nullptr) : run_(run) {}

  /// `batches` makes the entities, and is called only if the value varies in space.
  template <class Batches>
  void add(const Expression& value, const Batches& batches) {
    if (!value.depends_on(kernels::variable_temperature))
      sample(value, batches, [&](const Point& at, double time) { return value(at, time); });
  }

  /// For an ambient that depends on T: the temperature that equals it, by one step of the secant method from 0.
  template <class Batches>
  void add_fixed_point(const Expression& ambient, const Batches& batches) {
    sample(ambient, batches, [&](const Point& at, double time) {
      const double first = ambient(at, time, 0);
      return first * first / (2 * first - ambient(at, time, first));
    });
  }

  template <class Batches>
  void add_implied_ambient(const Expression& load, double highest, const Batches& batches) {
    if (load.depends_on(kernels::variable_temperature))
      sample(load, batches, [&](const Point& at, double time) { return implied_ambient(load, at, time, highest); });
  }

  void add_ambients(std::span<const PointItem> conductances, const Place& place) {
    start(place);
    for (const PointItem& point : conductances) take(point.numbers[1]);
  }

  /// Collective.
  void finish(const Communicator& communicator) {
    communicator.reduce(std::span(sums_), MPI_SUM);
    communicator.reduce(std::span(extremes_), MPI_MIN);
    double total = 0;
    for (std::size_t i = 0; i < places_.size(); ++i) {
      if (sums_[2 * i + 1] == 0) continue;
      const Interval own{extremes_[2 * i], -extremes_[2 * i + 1]};
      if (count == 0 || own.low < range.low) coldest = places_[i];
      range = count++ == 0 ? own : hull(range, own);
      total += own.width() == 0 ? own.low : sums_[2 * i] / sums_[2 * i + 1];
    }
    mean = count > 0 ? total / count : 0;
  }

  int count = 0;
  Interval range;
  double mean = 0;  ///< the mean of the temperatures' means
  Place coldest;

 private:
  template <class Batches, class TemperatureAt>
  void sample(const Expression& value, const Batches& batches, const TemperatureAt& temperature_at) {
    start(value.place());
    if (value.awaits_fields()) return;  // the stage is bound again once they are known
    const std::vector<double> times = run_ ? sample_times(value, *run_) : std::vector<double>{0};
    const auto take_at = [&](const Point& at) {
      for (const double time : times) take(temperature_at(at, time));
    };
    value.varies_in_space() ? for_each_point(batches(), 1, take_at) : take_at({});
  }

  void start(const Place& place) {
    places_.push_back(place);
    sums_.insert(sums_.end(), 2, 0);
    extremes_.insert(extremes_.end(), 2, std::numeric_limits<double>::infinity());
  }

  void take(double value) {
    if (!std::isfinite(value)) return;  // such a value is reported where it is used
    const std::size_t first = sums_.size() - 2;
    sums_[first] += value;
    sums_[first + 1] += 1;
    extremes_[first] = std::min(extremes_[first], value);
    extremes_[first + 1] = std::min(extremes_[first + 1], -value);
  }

  const VariableRanges* run_;
  std::vector<Place> places_;
  std::vector<double> sums_;      ///< for each temperature, the sum and the count of its samples
  std::vector<double> extremes_;  ///< for each temperature, its least sample and minus its largest
};

TemperatureStatistics surrounding_temperatures(const HeatCase& input, const HeatModel& model,
                                               const VariableRanges* run = nullptr) {
  const Mesh& mesh = *model.mesh;
  TemperatureStatistics statistics(run);
  for (const FixedValue& fixed : model.fixed)
    statistics.add(fixed.value, [&] { return batches_of(mesh, fixed.groups); });
  for (const FaceLoad& load : model.loads) {
    const auto faces = [&] { return batches_of(mesh, mesh.dimension - 1, load.faces); };
    if (!load.coefficient.is_zero()) statistics.add(load.ambient, faces);
    if (load.radiation) statistics.add(load.radiation->ambient, faces);
  }
  if (!input.points.empty()) statistics.add_ambients(model.points.anchors(), input.points.front().source.place);
  for (const PointsEntry& entry : input.points)
    if (run && entry.ambient && !entry.ambient->is_constant())
      statistics.add(*entry.ambient, [] { return std::vector<Batch>(); });
  statistics.finish(mesh.communicator);
  if (statistics.count > 0) return statistics;

  TemperatureStatistics following(run);
  for (const FaceLoad& load : model.loads) {
    const auto faces = [&] { return batches_of(mesh, mesh.dimension - 1, load.faces); };
    if (!load.coefficient.is_zero()) following.add_fixed_point(load.ambient, faces);
    if (load.radiation) following.add_fixed_point(load.radiation->ambient, faces);
  }
  following.finish(mesh.communicator);
  return following;
}

TemperatureStatistics implied_ambients(const HeatModel& model, double highest) {
  const Mesh& mesh = *model.mesh;
  TemperatureStatistics statistics(&model.ranges);
  for (const FaceLoad& load : model.loads)
    statistics.add_implied_ambient(load.flux, highest,
                                   [&] { return batches_of(mesh, mesh.dimension - 1, load.faces); });
  for (int index = 0; index < std::ssize(model.materials); ++index)
    statistics.add_implied_ambient(model.materials[index].source, highest, [&] {
      return cell_batches(mesh, [&](int block, int cell) { return model.material_of[block][cell] == index; });
    });
  statistics.finish(mesh.communicator);
  return statistics;
}

TemperatureStatistics temperatures_in_cells(const Expression& value, const Mesh& mesh) {
  TemperatureStatistics statistics;
  statistics.add(value, [&] { return cell_batches(mesh); });
  statistics.finish(mesh.communicator);
  return statistics;
}

/// For a case without `time.initial`. Starting from 0 is safe only if all other temperatures start there too, or if
/// only the rise matters.
void require_initial(const HeatCase& input, const HeatModel& model, const TemperatureStatistics& around,
                     bool radiates) {
  const bool all_are_zero = around.range.low == 0 && around.range.high == 0;
  if (all_are_zero && !radiates && (around.count > 0 || !model.is_nonlinear())) return;
  const double other = around.range.low != 0 ? around.range.low : around.range.high;
  throw input_error(
      input.time.place,
      all_are_zero
          ? "time.initial is missing, and the case depends on the temperature itself, not just on its rise"
          : fmt::format("time.initial is missing, and 0 would be a guess, since the case has a temperature of {:g}",
                        other),
      fmt::format("Add the temperature at the start to `time`, such as `initial: {:g}`.", other));
}

/// Whether the constant is a round number, as in a nondimensional case. In real units it is far smaller, or not round.
bool is_without_units(double stefan_boltzmann) {
  const double mantissa = stefan_boltzmann / std::pow(10, std::floor(std::log10(stefan_boltzmann)));
  const double spacing = stefan_boltzmann >= 1e-3 ? 0.5 : 9;  // below 1e-3, only powers of ten count as round
  return stefan_boltzmann > 1e-6 && std::abs(std::remainder(mantissa - 1, spacing)) < 1e-9;
}

/// Whether no engineer would mean Celsius: the value is a room or outdoor temperature in kelvin, or a whole number of
/// degrees Celsius converted to kelvin.
bool is_plainly_kelvin(double coldest) {
  const bool is_converted = coldest > 50 && std::abs(std::remainder(coldest - 273.15, 1)) < 1e-9;
  return is_converted || (coldest >= 250 && coldest <= 400);
}

void require_known_scale(const HeatModel& model, const TemperatureStatistics& whole_run, const Place& place) {
  const double first = model.given.low;
  double coldest = whole_run.count > 0 ? std::min(first, whole_run.range.low) : first;
  const TemperatureStatistics implied = implied_ambients(model, coldest);
  if (implied.count > 0) coldest = std::min(coldest, implied.range.low);
  // A case that starts in kelvin may later drift a little, or cool to an outdoor temperature.
  const bool stays_kelvin = is_plainly_kelvin(first) && coldest >= std::min(250.0, 0.8 * first);
  if (stays_kelvin || is_plainly_kelvin(coldest)) return;
  throw input_error(place,
                    fmt::format("radiation needs the absolute temperature, and {:g} could be in Celsius or in kelvin",
                                std::abs(coldest) < 1e-9 ? 0 : coldest),
                    "At the top level, add `absolute_zero: -273.15` for Celsius, or `absolute_zero: 0` for kelvin.");
}

void require_above(double absolute_zero, const TemperatureStatistics& statistics) {
  if (statistics.count == 0 || statistics.range.low >= absolute_zero - 1e-12 * statistics.range.width()) return;
  throw input_error(
      statistics.coldest,
      fmt::format("a temperature of {:g} is below absolute zero, which is {:g}", statistics.range.low, absolute_zero),
      "Correct it. If temperatures are in Celsius, give `absolute_zero: -273.15`.");
}

}  // namespace

void set_reference_temperatures(const HeatCase& input, HeatModel& model) {
  const Mesh& mesh = *model.mesh;
  const bool is_transient = input.analysis == Analysis::transient;
  const auto radiating =
      std::find_if(model.loads.begin(), model.loads.end(), [](const FaceLoad& load) { return load.radiation; });
  const bool radiates = radiating != model.loads.end();
  const TemperatureStatistics around = surrounding_temperatures(input, model);
  if (is_transient && !input.time.initial) require_initial(input, model, around, radiates);
  const TemperatureStatistics start =
      is_transient ? temperatures_in_cells(input.time.initial.value_or(Expression()), mesh) : around;
  model.given = start.count == 0 ? around.range : around.count > 0 ? hull(around.range, start.range) : start.range;
  if (const auto place = model.points.place_without_ambient(); place && model.given.width() > 0)
    throw input_error(*place,
                      fmt::format("these points have a conductance but no ambient, and 0 would be a guess, since the "
                                  "case has a temperature of {:g}",
                                  model.given.high != 0 ? model.given.high : model.given.low),
                      "Add `ambient`, the temperature behind the conductance.");

  if (radiates || input.absolute_zero) {
    // In a nondimensional case, a later convection ambient may be just a forcing term, of either sign.
    const bool has_scale = input.absolute_zero || !is_without_units(input.stefan_boltzmann);
    const TemperatureStatistics whole_run =
        is_transient && has_scale ? surrounding_temperatures(input, model, &model.ranges) : around;
    if (has_scale && !input.absolute_zero && start.count + around.count > 0)
      require_known_scale(model, whole_run, radiating->radiation->ambient.place());
    model.absolute_zero = input.absolute_zero.value_or(0);
    require_above(*model.absolute_zero, start);
    require_above(*model.absolute_zero, whole_run);
  }

  model.datum = start.range.middle();
  model.points.subtract_from_ambients(model.datum);
  Interval& temperatures = model.ranges[kernels::variable_temperature];
  temperatures = {model.datum + temperatures.low, model.datum + temperatures.high};
  if (model.is_nonlinear())
    model.typical_temperature =
        !is_transient && input.first_guess ? temperatures_in_cells(*input.first_guess, mesh).mean : start.mean;
}

}  // namespace lobatto
