#include "model/fields/field.h"

#include <fmt/core.h>

#include <cmath>
#include <utility>

#include "base/suggest.h"
#include "base/text.h"
#include "model/fields/solution_sampler.h"

namespace lobatto {

const Field& find_field(std::span<const Field> fields, const Located<std::string>& name) {
  std::vector<std::string> names;
  for (const Field& field : fields) {
    if (field.name == name.value) return field;
    names.push_back(field.name);
  }
  throw input_error(name.place, fmt::format("on this mesh there is no field {}", in_quotes(name.value)),
                    fmt::format("{}Use one of: {}.", did_you_mean(name.value, names), listed(names)));
}

Field measure_of(Field whole, std::string name, Measure::Kind kind, std::function<double(const double*)> of) {
  whole.name = std::move(name);
  whole.measure = Measure{kind, std::move(of), whole.components};
  whole.components = whole.reported_components = 1;
  return whole;
}

Field whole_of(Field field) {
  if (field.measure) field.components = field.reported_components = field.measure->components;
  field.measure.reset();
  return field;
}

void add_with_components(const Field& vector, std::vector<Field>& fields) {
  fields.push_back(vector);
  for (int i = 0; i < vector.reported_components; ++i)
    fields.push_back(measure_of(vector, vector.name + '_' + "xyz"[i], Measure::Kind::component,
                                [i](const double* v) { return v[i]; }));
  fields.push_back(measure_of(vector, vector.name + "_magnitude", Measure::Kind::norm, [](const double* v) {
    const double square = v[0] * v[0] + v[1] * v[1] + v[2] * v[2];
    return std::isnormal(square) || std::isnan(square) ? std::sqrt(square) : std::hypot(v[0], v[1], v[2]);
  }));
}

FieldSampler::FieldSampler(const Field& field, const NodalValues& solution, int block, std::span<const Point> points)
    : field_(&field),
      solution_(std::make_unique<SolutionSampler>(solution, block, points, field.formulas.get())),
      computed_(points.size() * (field.measure ? field.measure->components : field.components)),
      measured_(field.measure ? points.size() : 0) {}

FieldSampler::~FieldSampler() = default;

std::span<const double> FieldSampler::operator()(int cell) {
  const CellState state = field_->needs_gradient ? solution_->values_and_gradients(cell) : solution_->values(cell);
  if (!field_->compute) return state.values;
  field_->compute(state, computed_);
  if (!field_->measure) return computed_;
  for (std::size_t point = 0; point < measured_.size(); ++point)
    measured_[point] = field_->measure->of(&computed_[point * field_->measure->components]);
  return measured_;
}

}  // namespace lobatto
