#include "problem/results/absolute_zero.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/text.h"

namespace lobatto {

FieldReport refusing_below(double zero, FieldReport report) {
  return [zero, report = std::move(report)](const NodalValues& solution) {
    ReportValue result = report(solution);
    double& value = result.values.front();
    if (!(value < zero)) return result;
    double hottest = zero;
    for (const double nodal : solution.values) hottest = std::max(hottest, nodal);
    hottest = solution.space->mesh->communicator.max(hottest);
    if (zero - value > 1e-6 * (hottest - zero) + 1e-12 * std::abs(zero))
      throw ReportBelowAbsoluteZero(
          fmt::format("the temperature of report {}, {:g}{},", in_quotes(result.name), value,
                      result.at.empty() ? "" : fmt::format(" at ({:.4g})", fmt::join(result.at, ", "))),
          solution.time);
    value = zero;
    return result;
  };
}

Field raised_to_absolute_zero(Field field) {
  if (!field.absolute_zero) return field;
  field.compute = [zero = *field.absolute_zero](const CellState& state, std::span<double> result) {
    std::transform(state.values.begin(), state.values.end(), result.begin(),
                   [zero](double value) { return std::max(value, zero); });
  };
  return field;
}

}  // namespace lobatto
