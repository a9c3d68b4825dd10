#include "model/fields/field.h"

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <utility>

#include "base/suggest.h"
#include "base/text.h"
#include "model/fields/solution_sampler.h"

namespace lobatto {
namespace {

LOBATTO_IN_LANES void squared_lengths(std::span<const Lanes> vectors, std::span<Lanes> squares) {
  for (std::size_t point = 0; point < squares.size(); ++point) {
    const Lanes* v = &vectors[3 * point];
    squares[point] = v[0] * v[0] + v[1] * v[1] + v[2] * v[2];
  }
}

double magnitude_of(const double* v) {
  const double square = v[0] * v[0] + v[1] * v[1] + v[2] * v[2];
  return std::isnormal(square) || std::isnan(square) ? std::sqrt(square) : std::hypot(v[0], v[1], v[2]);
}

/// A square that is this small may have lost digits to underflow.
constexpr double least_safe_norm = 1e-150;

/// Returns whether no square has overflowed or underflowed.
LOBATTO_IN_LANES bool take_roots(std::span<Lanes> numbers) {
  Lanes least = 1, most = 1;
  for (Lanes& number : numbers) {
    number = sqrt(number);
    least = lesser(least, number);
    most = greater(most, number);
  }
  bool are_safe = true;
  for (int lane = 0; lane < lane_count; ++lane)
    are_safe = are_safe && least.lane[lane] >= least_safe_norm && most.lane[lane] < HUGE_VAL;
  return are_safe;
}

}  // namespace

void Measure::apply(std::span<const Lanes> whole, std::span<Lanes> result) const {
  if (in_lanes) {
    in_lanes(whole, result);
    if (kind != Kind::norm || take_roots(result)) return;
  }
  std::array<double, most_components> numbers{};
  for (std::size_t point = 0; point < result.size(); ++point)
    for (int lane = 0; lane < lane_count; ++lane) {
      if (const double root = result[point].lane[lane]; in_lanes && root >= least_safe_norm && root < HUGE_VAL)
        continue;
      for (int i = 0; i < components; ++i) numbers[i] = whole[point * components + i].lane[lane];
      result[point].lane[lane] = of(numbers.data());
    }
}

const Field& find_field(std::span<const Field> fields, const Located<std::string>& name) {
  std::vector<std::string> names;
  for (const Field& field : fields) {
    if (field.name == name.value) return field;
    names.push_back(field.name);
  }
  throw input_error(name.place, fmt::format("on this mesh there is no field {}", in_quotes(name.value)),
                    fmt::format("{}Use one of: {}.", did_you_mean(name.value, names), listed(names)));
}

Field measure_of(Field whole, std::string name, Measure measure) {
  measure.components = whole.components;
  measure.whole_name = std::exchange(whole.name, std::move(name));
  whole.measure = std::move(measure);
  whole.components = whole.reported_components = 1;
  return whole;
}

Field component_of(const Field& whole, std::string name, int component) {
  const auto pick = [component, stride = whole.components](std::span<const Lanes> all, std::span<Lanes> result) {
    for (std::size_t point = 0; point < result.size(); ++point) result[point] = all[point * stride + component];
  };
  return measure_of(whole, std::move(name),
                    {Measure::Kind::component, [component](const double* v) { return v[component]; }, pick});
}

Field whole_of(Field field) {
  if (field.measure) field.components = field.reported_components = field.measure->components;
  field.measure.reset();
  return field;
}

void add_with_components(const Field& vector, std::vector<Field>& fields) {
  fields.push_back(vector);
  for (int i = 0; i < vector.reported_components; ++i)
    fields.push_back(component_of(vector, vector.name + '_' + "xyz"[i], i));
  fields.push_back(
      measure_of(vector, vector.name + "_magnitude", {Measure::Kind::norm, magnitude_of, squared_lengths}));
}

FieldSampler::FieldSampler(const Field& field, const NodalValues& solution, int block, std::span<const Point> points)
    : field_(&field),
      solution_(std::make_unique<SolutionSampler>(solution, block, points, field.formulas.get())),
      computed_(field.compute ? points.size() * (field.measure ? field.measure->components : field.components) : 0),
      measured_(field.measure ? points.size() : 0) {}

FieldSampler::FieldSampler(FieldSampler&&) noexcept = default;
FieldSampler::~FieldSampler() = default;

std::span<const Lanes> FieldSampler::operator()(const LaneCells& cells) {
  solution_->select(cells);
  if (field_->compute) field_->compute(*solution_, computed_);
  const std::span<const Lanes> whole = field_->compute ? computed_ : solution_->values();
  if (!field_->measure) return whole;
  field_->measure->apply(whole, measured_);
  return measured_;
}

std::span<const double> FieldSampler::operator()(int cell) {
  take_lane((*this)(LaneCells(cell)), 0, of_cell_);
  return of_cell_;
}

}  // namespace lobatto
