#include "results/reductions.h"

#include "model/sampling/mapped_points.h"

namespace lobatto {

std::vector<double> integrate(const Field& field, const NodalValues& solution, std::span<const Batch> batches,
                              int count) {
  const std::size_t components = field.components;
  std::vector<long double> totals(components);
  for (const Batch& batch : batches) {
    MappedRule rule(batch, count);
    FieldSampler sampler(field, solution, batch.block, batch.in_cell(rule.points()));
    for (const int cell : batch.cells) {
      const std::span<const double> weights = rule.weights(cell);
      const std::span<const double> values = sampler(cell);
      for (std::size_t component = 0; component < components; ++component) {
        double sum = 0;
        for (std::size_t point = 0; point < weights.size(); ++point)
          sum += weights[point] * values[point * components + component];
        totals[component] += sum / batch.sides;
      }
    }
  }
  std::vector<double> integrals(totals.begin(), totals.end());
  solution.space->mesh->communicator.reduce(std::span(integrals), MPI_SUM);
  return integrals;
}

}  // namespace lobatto
