#include "problem/heat/given_temperatures.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "problem/sampling/mapped_points.h"

namespace lobatto {
namespace {

/// Temperatures at t = 0, each taken at the middles of its entities.
class TemperatureSurvey {
 public:
  /// `batches` makes the entities, and is called only if the value varies in space.
  template <class Batches>
  void add(const Expression& value, const Batches& batches) {
    if (value.depends_on(kernels::variable_temperature)) return;
    start(value.place());
    value.varies_in_space() ? for_each_point(batches(), 1, [&](const Point& at) { take(value(at)); }) : take(value({}));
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
  double mean = 0;  ///< of their means
  Place coldest;

 private:
  void start(const Place& place) {
    places_.push_back(place);
    sums_.insert(sums_.end(), 2, 0);
    extremes_.insert(extremes_.end(), 2, std::numeric_limits<double>::infinity());
  }

  void take(double value) {
    if (!std::isfinite(value)) return;  // it is reported where it is used
    const std::size_t first = sums_.size() - 2;
    sums_[first] += value;
    sums_[first + 1] += 1;
    extremes_[first] = std::min(extremes_[first], value);
    extremes_[first + 1] = std::min(extremes_[first + 1], -value);
  }

  std::vector<Place> places_;
  std::vector<double> sums_;      ///< for each, its sum and its count
  std::vector<double> extremes_;  ///< for each, its least value and minus its largest
};

TemperatureSurvey survey_surroundings(const Case& input, const HeatModel& model) {
  const Mesh& mesh = *model.mesh;
  TemperatureSurvey survey;
  for (const FixedTemperature& fixed : model.fixed)
    survey.add(fixed.value, [&] { return batches_of(mesh, fixed.groups); });
  for (const FaceLoad& load : model.loads) {
    const auto faces = [&] { return batches_of(mesh, mesh.dimension - 1, load.faces); };
    if (!load.coefficient.is_zero()) survey.add(load.ambient, faces);
    if (load.radiation) survey.add(load.radiation->ambient, faces);
  }
  if (!input.points.empty()) survey.add_ambients(model.points.anchors(), input.points.front().source.place);
  survey.finish(mesh.communicator);
  return survey;
}

TemperatureSurvey survey_cells(const Expression& value, const Mesh& mesh) {
  TemperatureSurvey survey;
  survey.add(value, [&] { return cell_batches(mesh); });
  survey.finish(mesh.communicator);
  return survey;
}

/// A start from 0 is plain where everything else starts there too, or where only the rise matters.
void require_initial(const Case& input, const HeatModel& model, const TemperatureSurvey& around, bool radiates) {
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

/// Whether no engineer would mean Celsius: the coldest temperature is that of a room or of the weather in kelvin, or is
/// a whole number of degrees Celsius in kelvin, or the case has no units.
bool is_plainly_absolute(double coldest, double stefan_boltzmann) {
  const double mantissa = stefan_boltzmann / std::pow(10, std::floor(std::log10(stefan_boltzmann)));
  if (stefan_boltzmann > 1e-6 && std::abs(mantissa - 5.67) > 0.1) return true;
  const bool is_converted = coldest > 50 && std::abs(std::remainder(coldest - 273.15, 1)) < 1e-9;
  return is_converted || (coldest >= 250 && coldest <= 400);
}

}  // namespace

void settle_temperatures(const Case& input, HeatModel& model) {
  const Mesh& mesh = *model.mesh;
  const bool is_transient = input.analysis == Analysis::transient;
  const auto radiating =
      std::find_if(model.loads.begin(), model.loads.end(), [](const FaceLoad& load) { return load.radiation; });
  const bool radiates = radiating != model.loads.end();
  const TemperatureSurvey around = survey_surroundings(input, model);
  if (is_transient && !input.time.initial) require_initial(input, model, around, radiates);
  const TemperatureSurvey start = is_transient ? survey_cells(input.time.initial.value_or(Expression()), mesh) : around;
  model.given = around.count > 0 ? hull(around.range, start.range) : start.range;
  if (const auto place = model.points.place_without_ambient(); place && model.given.width() > 0)
    throw input_error(*place,
                      fmt::format("these points have a conductance but no ambient, and 0 would be a guess, since the "
                                  "case has a temperature of {:g}",
                                  model.given.high != 0 ? model.given.high : model.given.low),
                      "Add `ambient`, the temperature behind the conductance.");

  if (radiates && !input.absolute_zero && !is_plainly_absolute(model.given.low, input.stefan_boltzmann))
    throw input_error(radiating->radiation->ambient.place(),
                      fmt::format("radiation needs the absolute temperature, and {:g} could be in Celsius or in kelvin",
                                  model.given.low),
                      "At the top level, add `absolute_zero: -273.15` for Celsius, or `absolute_zero: 0` for kelvin.");
  if (radiates || input.absolute_zero) model.absolute_zero = input.absolute_zero.value_or(0);
  for (const TemperatureSurvey* survey : {&start, &around})
    if (model.absolute_zero && survey->count > 0 && survey->range.low < *model.absolute_zero)
      throw input_error(survey->coldest,
                        fmt::format("a temperature of {:g} is below absolute zero, which is {:g}", survey->range.low,
                                    *model.absolute_zero),
                        "Correct it. If temperatures are in Celsius, give `absolute_zero: -273.15`.");

  model.datum = start.range.middle();
  model.points.subtract_from_ambients(model.datum);
  if (model.is_nonlinear())
    model.typical_temperature =
        !is_transient && input.first_guess ? survey_cells(*input.first_guess, mesh).mean : start.mean;
}

}  // namespace lobatto
