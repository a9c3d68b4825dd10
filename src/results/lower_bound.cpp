#include "results/lower_bound.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "base/text.h"
#include "model/fields/solution_sampler.h"

namespace lobatto {

FieldReport refusing_below_bound(const Field& field, FieldReport report) {
  if (!field.lower_bound) return report;
  return [name = field.name, bound = *field.lower_bound, report = std::move(report)](const NodalValues& solution) {
    ReportValue result = report(solution);
    double& value = result.values.front();
    if (!(value < bound.value)) return result;
    double highest = bound.value;
    for (const double nodal : solution.values) highest = std::max(highest, nodal);
    highest = solution.space->mesh->communicator.max(highest);
    if (bound.value - value > 1e-6 * (highest - bound.value) + 1e-12 * std::abs(bound.value))
      throw bound.refusal(fmt::format("the {} of report {}, {:g}{},", name, in_quotes(result.name), value,
                                      result.at.empty() ? "" : fmt::format(" at ({:.4g})", fmt::join(result.at, ", "))),
                          solution.time);
    value = bound.value;
    return result;
  };
}

Field raised_to_bound(Field field) {
  if (!field.lower_bound) return field;
  field.compute = [least = field.lower_bound->value](SolutionSampler& solution, std::span<Lanes> result) {
    const std::span<const Lanes> values = solution.values();
    for (std::size_t point = 0; point < result.size(); ++point) result[point] = greater(values[point], least);
  };
  return field;
}

}  // namespace lobatto
