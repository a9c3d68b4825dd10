#include "results/error_norms.h"

#include <algorithm>
#include <cmath>

#include "mesh/geometry/vectors.h"
#include "model/fields/solution_sampler.h"
#include "model/sampling/checked_value.h"

namespace lobatto {
namespace {

void add_squared_errors(const Batch& batch, const NodalValues& solution, const VectorExpression& exact, int count,
                        std::array<double, 2>& squares) {
  const Mesh& mesh = *batch.mesh;
  MappedRule rule(batch, count);
  MappedPoints map(batch, rule.points());
  SolutionSampler sampler(solution, batch.block, rule.points());
  for (const int cell : batch.cells) {
    const CellState state = sampler.values_and_gradients(cell);
    const std::span<const double> weights = rule.weights(cell);
    const auto tangents = mesh.dimension < mesh.space_dimension ? map.jacobians(cell) : std::span<const Jacobian>();
    std::array<Point, 3> gradient_misses{};
    for (std::size_t entry = 0; entry < state.values.size(); ++entry) {
      const std::size_t point = entry / exact.size();
      const Expression& component = exact[entry % exact.size()];
      const Point& at = state.positions[point];
      Point gradient{};
      const double value = component.with_gradient(at, gradient, solution.time);
      std::fill(gradient.begin() + mesh.space_dimension, gradient.end(), 0.0);
      if (!std::isfinite(value)) throw not_finite(component, mesh, at);
      if (!std::isfinite(gradient[0] + gradient[1] + gradient[2]))
        throw not_finite(component, mesh, at, "the gradient of ");
      if (!tangents.empty()) gradient = tangential_part(gradient, tangents[point % tangents.size()]);
      const double miss = state.values[entry] - value;
      Point gradient_miss = difference(state.gradients[entry], gradient);
      if (solution.edges) {
        gradient_misses[entry % 3] = gradient_miss;
        gradient_miss = entry % 3 == 2 ? curl_of(gradient_misses.data()) : Point{};
      }
      squares[0] += weights[point] * miss * miss;
      squares[1] += weights[point] * dot(gradient_miss, gradient_miss);
    }
  }
}

}  // namespace

ErrorNorms error_norms(const NodalValues& solution, const VectorExpression& exact, int quadrature) {
  const Mesh& mesh = *solution.space->mesh;
  // At least enough for the square of the error's leading term, on simplices too.
  const int count = std::max(quadrature + 1, solution.space->degree + 3);
  std::array<double, 2> squares{};
  mesh.communicator.together([&] {
    for (const Batch& batch : cell_batches(mesh)) add_squared_errors(batch, solution, exact, count, squares);
  });
  mesh.communicator.reduce(std::span<double>(squares), MPI_SUM);
  return {std::sqrt(squares[0]), std::sqrt(squares[1])};
}

}  // namespace lobatto
