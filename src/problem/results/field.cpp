#include "problem/results/field.h"

#include <fmt/core.h>

#include "base/suggest.h"
#include "base/text.h"
#include "problem/results/solution_sampler.h"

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

FieldSampler::FieldSampler(const Field& field, const NodalValues& solution, int block, std::span<const Point> points)
    : field_(&field),
      solution_(std::make_unique<SolutionSampler>(solution, block, points)),
      result_(points.size() * field.components) {}

FieldSampler::~FieldSampler() = default;

std::span<const double> FieldSampler::operator()(int cell) {
  const CellState state = field_->needs_gradient ? solution_->values_and_gradients(cell) : solution_->values(cell);
  if (!field_->compute) return state.values;
  field_->compute(state, result_);
  return result_;
}

}  // namespace lobatto
