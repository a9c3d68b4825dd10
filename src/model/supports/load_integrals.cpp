#include "model/supports/load_integrals.h"

#include "base/exact_sum.h"
#include "model/sampling/mapped_points.h"

namespace lobatto {
namespace {

/// A solution at the quadrature points of a batch's faces. A large film coefficient magnifies the last digits of a
/// value, so the rounding remainders are kept too.
class FaceValues {
 public:
  FaceValues(const Batch& batch, const NodalValues& solution, int quadrature)
      : rule(batch, quadrature),
        nodes(batch, *solution.space),
        basis(nodes.element().tabulate(rule.points()).values),
        batch_(&batch),
        solution_(&solution),
        values_(rule.points().size() * solution.components),
        remainders_(values_.size()) {}

  /// Valid until the next call.
  FaceState state_of(int cell) {
    for (std::size_t entry = 0; entry < values_.size(); ++entry) interpolate(cell, entry);
    return {{batch_->block, cell, batch_->index},
            {batch_->block, cell, values_, {}, {}, solution_->time},
            rule.positions(cell),
            {},
            remainders_};
  }

  MappedRule rule;
  ClosureNodes nodes;
  std::vector<double> basis;  ///< [point][node]

 private:
  void interpolate(int cell, std::size_t entry) {
    const std::size_t components = solution_->components;
    const auto index_of = [&](int node) { return nodes(cell, node) * components + entry % components; };
    const double* weights = &basis[entry / components * nodes.size()];
    const double level = solution_->values[index_of(0)];
    double change = 0;
    double remainder = 0;
    for (int node = 0; node < nodes.size(); ++node) {
      change += weights[node] * (solution_->values[index_of(node)] - level);
      if (!solution_->remainders.empty()) remainder += weights[node] * solution_->remainders[index_of(node)];
    }
    const ExactSum sum = exact_sum(level, change);
    values_[entry] = sum.rounded;
    remainders_[entry] = sum.remainder + remainder;
  }

  const Batch* batch_;
  const NodalValues* solution_;
  std::vector<double> values_, remainders_;
};

}  // namespace

LoadIntegrals::LoadIntegrals(const Mesh& mesh, const EntityIndex& reported, const EntityIndex& loaded, int quadrature)
    : reported_(&reported), quadrature_(quadrature) {
  const int dimension = mesh.dimension - 1;
  std::vector<Entity> faces;
  for (const EntityIndex::Entry& entry : reported.entries())
    if (entry.dimension == dimension && loaded.has(dimension, entry.entity)) faces.push_back(entry.entity);
  faces.erase(std::unique(faces.begin(), faces.end()), faces.end());
  faces_ = batches_of(mesh, dimension, faces);
}

void LoadIntegrals::add_to(std::span<Resultant> totals, const NodalValues& solution, const Density& density,
                           const Pivot& pivot) const {
  for (const Batch& batch : faces_) {
    FaceValues face(batch, solution, quadrature_);
    std::vector<Point> densities(face.rule.points().size());
    for (const int cell : batch.cells) {
      const FaceState state = face.state_of(cell);
      density(state, densities);
      const std::span<const double> weights = face.rule.weights(cell);
      Resultant sum;
      for (std::size_t point = 0; point < weights.size(); ++point)
        sum.add(plus_scaled({}, weights[point], densities[point]),
                pivot.lever(state.positions[point], vector_at(state.cell.values, point, solution.components)));
      credit_reports(reported_->find(batch.dimension, state.face), sum, totals);
    }
  }
}

std::vector<double> LoadIntegrals::nodal_forces(const NodalValues& solution, const Density& density) const {
  std::vector<double> forces(solution.values.size());
  const std::size_t components = solution.components;
  for (const Batch& batch : faces_) {
    FaceValues face(batch, solution, quadrature_);
    std::vector<Point> densities(face.rule.points().size());
    for (const int cell : batch.cells) {
      density(face.state_of(cell), densities);
      const std::span<const double> weights = face.rule.weights(cell);
      for (std::size_t entry = 0; entry < face.basis.size(); ++entry) {
        const std::size_t point = entry / face.nodes.size();
        double* force = &forces[face.nodes(cell, static_cast<int>(entry % face.nodes.size())) * components];
        for (std::size_t i = 0; i < components; ++i)
          force[i] += weights[point] * face.basis[entry] * densities[point][i];
      }
    }
  }
  return forces;
}

}  // namespace lobatto
