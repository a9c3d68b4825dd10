#include "problem/results/supports/load_integrals.h"

#include "problem/results/solution_sampler.h"

namespace lobatto {

LoadIntegrals::LoadIntegrals(const Mesh& mesh, const EntityIndex& asked, const EntityIndex& loaded, int quadrature)
    : asked_(&asked), quadrature_(quadrature) {
  const int dimension = mesh.dimension - 1;
  std::vector<Entity> faces;
  for (const EntityIndex::Entry& entry : asked.entries())
    if (entry.dimension == dimension && loaded.has(dimension, entry.entity)) faces.push_back(entry.entity);
  faces.erase(std::unique(faces.begin(), faces.end()), faces.end());
  faces_ = batches_of(mesh, dimension, faces);
}

void LoadIntegrals::add_to(std::span<Resultant> totals, const NodalValues& solution, const Density& density,
                           const Pivot& pivot) const {
  for (const Batch& batch : faces_) {
    MappedRule rule(batch, quadrature_);
    SolutionSampler sampler(solution, batch.block, batch.in_cell(rule.points()));
    std::vector<Point> densities(rule.points().size());
    for (const int cell : batch.cells) {
      const FaceState state{{batch.block, cell, batch.index}, sampler.values(cell), rule.positions(cell), {}};
      density(state, densities);
      const std::span<const double> weights = rule.weights(cell);
      Resultant sum;
      for (std::size_t point = 0; point < weights.size(); ++point)
        sum.add(plus_scaled({}, weights[point], densities[point]),
                pivot.lever(state.positions[point], vector_at(state.cell.values, point, solution.components)));
      credit_reports(asked_->find(batch.dimension, state.face), sum, totals);
    }
  }
}

}  // namespace lobatto
