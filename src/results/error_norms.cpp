#include "results/error_norms.h"

#include <algorithm>
#include <cmath>

#include "kernels/frame.h"
#include "mesh/geometry/vectors.h"
#include "model/fields/solution_sampler.h"
#include "model/sampling/batch_loops.h"
#include "model/sampling/checked_value.h"

namespace lobatto {
namespace {

using SquaredErrors = std::array<double, 2>;

/// Integrates the squared errors over cells of one block.
class CellErrors {
 public:
  CellErrors(const Batch& batch, const NodalValues& solution, const VectorExpression& exact, const Quadrature& rule)
      : solution_(&solution),
        exact_(&exact),
        rule_(&rule),
        map_(batch, rule.points),
        sampler_(solution, batch.block, rule.points) {}

  void add(const LaneCells& cells, SquaredErrors& squares) {
    sampler_.select(cells);
    for (int lane = 0; lane < cells.count; ++lane) add_lane(lane, squares);
  }

 private:
  void add_lane(int lane, SquaredErrors& squares) {
    const Mesh& mesh = *solution_->space->mesh;
    const VectorExpression& exact = *exact_;
    const CellState state = sampler_.state(lane);
    const std::span<const LaneMap::Metric> metrics = sampler_.map().metrics();
    const auto tangents =
        mesh.dimension < mesh.space_dimension ? map_.jacobians(state.cell) : std::span<const Jacobian>();
    std::array<Point, 3> gradient_misses{};
    for (std::size_t entry = 0; entry < state.values.size(); ++entry) {
      const std::size_t point = entry / exact.size();
      const Expression& component = exact[entry % exact.size()];
      const Point& at = state.positions[point];
      Point gradient{};
      const double value = component.with_gradient(at, gradient, state.time);
      std::fill(gradient.begin() + mesh.space_dimension, gradient.end(), 0.0);
      if (!std::isfinite(value)) throw not_finite(component, mesh, at);
      if (!std::isfinite(gradient[0] + gradient[1] + gradient[2]))
        throw not_finite(component, mesh, at, "the gradient of ");
      if (!tangents.empty()) gradient = tangential_part(gradient, tangents[point % tangents.size()]);
      const double miss = state.values[entry] - value;
      Point gradient_miss = difference(state.gradients[entry], gradient);
      if (solution_->edges) {
        gradient_misses[entry % 3] = gradient_miss;
        gradient_miss = entry % 3 == 2 ? curl_of(gradient_misses.data()) : Point{};
      }
      const double weight = rule_->weights[point] * metrics[metrics.size() > 1 ? point : 0].density.lane[lane] *
                            (mesh.is_axisymmetric ? kernels::circumference(at[0]) : 1);
      squares[0] += weight * miss * miss;
      squares[1] += weight * dot(gradient_miss, gradient_miss);
    }
  }

  const NodalValues* solution_;
  const VectorExpression* exact_;
  const Quadrature* rule_;
  MappedPoints map_;
  SolutionSampler sampler_;
};

void add_squared_errors(const Batch& batch, const NodalValues& solution, const VectorExpression& exact, int count,
                        SquaredErrors& squares) {
  const Quadrature rule = quadrature_with(batch.entity().shape, count);
  const std::int64_t grain = cells_per_task(rule.points.size());
  std::vector<RangeTotal<SquaredErrors>> parts(range_count(std::ssize(batch.cells), grain));
  for_cells_in_lanes(
      batch.cells, grain, [&] { return CellErrors(batch, solution, exact, rule); },
      [&](CellErrors& errors, std::int64_t range, std::int64_t, const LaneCells& cells) {
        errors.add(cells, parts[range].value);
      });
  for (const auto& [part] : parts) squares = {squares[0] + part[0], squares[1] + part[1]};
}

}  // namespace

ErrorNorms error_norms(const NodalValues& solution, const VectorExpression& exact, int quadrature) {
  const Mesh& mesh = *solution.space->mesh;
  // At least enough for the square of the error's leading term, on simplices too.
  const int count = std::max(quadrature + 1, solution.space->degree + 3);
  SquaredErrors squares{};
  mesh.communicator.together([&] {
    for (const Batch& batch : cell_batches(mesh)) add_squared_errors(batch, solution, exact, count, squares);
  });
  mesh.communicator.reduce(std::span<double>(squares), MPI_SUM);
  return {std::sqrt(squares[0]), std::sqrt(squares[1])};
}

}  // namespace lobatto
