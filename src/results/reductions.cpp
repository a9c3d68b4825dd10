#include "results/reductions.h"

#include <array>
#include <optional>

#include "model/fields/solution_sampler.h"
#include "model/sampling/batch_loops.h"

namespace lobatto {
namespace {

using ComponentSums = std::array<long double, Measure::most_components>;

LOBATTO_IN_LANES void weigh_cells(std::span<const double> reference, std::span<const LaneMap::Metric> metrics,
                                  std::span<Lanes> weights) {
  for (std::size_t point = 0; point < weights.size(); ++point)
    weights[point] = reference[point] * metrics[metrics.size() > 1 ? point : 0].density;
}

LOBATTO_IN_LANES void sum_weighted(std::span<const Lanes> weights, std::span<const Lanes> values,
                                   std::span<Lanes> sums) {
  for (std::size_t component = 0; component < sums.size(); ++component) {
    Lanes sum = 0;
    for (std::size_t point = 0; point < weights.size(); ++point)
      sum += weights[point] * values[point * sums.size() + component];
    sums[component] = sum;
  }
}

/// Integrates a field over entities of one kind.
class EntityIntegrals {
 public:
  EntityIntegrals(const Field& field, const NodalValues& solution, const Batch& batch, const Quadrature& rule,
                  int count)
      : rule_(&rule),
        sampler_(field, solution, batch.block, batch.in_cell(rule.points)),
        weights_(rule.points.size()),
        sums_(field.components) {
    if (batch.dimension < batch.mesh->dimension || batch.mesh->is_axisymmetric) mapped_rule_.emplace(batch, count);
  }

  void add(const LaneCells& cells, ComponentSums& totals) {
    const std::span<const Lanes> values = sampler_(cells);
    if (!mapped_rule_) weigh_cells(rule_->weights, sampler_.solution().map().metrics(), weights_);
    for (int lane = 0; mapped_rule_ && lane < cells.count; ++lane) {
      const std::span<const double> weights = mapped_rule_->weights(cells[lane]);
      for (std::size_t point = 0; point < weights.size(); ++point) weights_[point].lane[lane] = weights[point];
    }
    sum_weighted(weights_, values, sums_);
    for (std::size_t component = 0; component < sums_.size(); ++component)
      for (int lane = 0; lane < cells.count; ++lane) totals.at(component) += sums_[component].lane[lane];
  }

 private:
  const Quadrature* rule_;
  FieldSampler sampler_;
  std::optional<MappedRule> mapped_rule_;  ///< absent where the sampler's map has the weights
  std::vector<Lanes> weights_, sums_;
};

}  // namespace

std::vector<double> integrate(const Field& field, const NodalValues& solution, std::span<const Batch> batches,
                              int count) {
  std::vector<long double> totals(field.components);
  for (const Batch& batch : batches) {
    const Quadrature rule = quadrature_with(batch.entity().shape, count);
    const std::int64_t grain = cells_per_task(rule.points.size());
    std::vector<RangeTotal<ComponentSums>> parts(range_count(std::ssize(batch.cells), grain));
    for_cells_in_lanes(
        batch.cells, grain, [&] { return EntityIntegrals(field, solution, batch, rule, count); },
        [&](EntityIntegrals& integrals, std::int64_t range, std::int64_t, const LaneCells& cells) {
          integrals.add(cells, parts[range].value);
        });
    for (const auto& [sums] : parts)
      for (std::size_t component = 0; component < totals.size(); ++component)
        totals[component] += sums[component] / batch.sides;
  }
  std::vector<double> integrals(totals.begin(), totals.end());
  solution.space->mesh->communicator.reduce(std::span(integrals), MPI_SUM);
  return integrals;
}

}  // namespace lobatto
