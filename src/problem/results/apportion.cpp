#include "problem/results/apportion.h"

#include <numeric>

#include "problem/sampling/face_normals.h"

namespace lobatto {
namespace {

/// For when only some of the groups' members are asked for.
class PartialTotals {
 public:
  PartialTotals(const NodalTotals& known, const AskedEntities& asked, const Space& space, int quadrature)
      : known_(known), asked_(asked), space_(space), quadrature_(quadrature) {}

  /// For each node, the asked fraction of the measure of the members that touch it, counting only those of the highest
  /// dimension there. Collective.
  std::vector<double> shares() const {
    std::vector<double> result(known_.nodes.size());
    for (int dimension = 0; dimension <= space_.mesh->dimension; ++dimension) {
      const std::vector<Batch> members = members_with(dimension);
      if (space_.mesh->communicator.all(members.empty())) continue;
      const std::vector<double> sums = measures_at_nodes(members);
      for (std::size_t i = 0; i < result.size(); ++i)
        if (const double* sum = &sums[2 * static_cast<std::size_t>(known_.nodes[i])]; sum[0] > 0)
          result[i] = sum[1] / sum[0];
    }
    return result;
  }

  /// Adds what it takes to give each of this rank's faces its own integral in place of its share of those at a node.
  void correct(std::span<const double> shares, const FaceDensities& densities, std::span<double> parts) const {
    // The density on one side of an inner face says nothing of what the face takes.
    const auto is_inner = [](const Group* group) { return group->has_inner_faces; };
    if (std::any_of(known_.groups.begin(), known_.groups.end(), is_inner)) return;
    for (const Batch& batch : members_with(space_.mesh->dimension - 1)) correct_on(batch, shares, densities, parts);
  }

 private:
  std::vector<Batch> members_with(int dimension) const {
    return batches_of(*space_.mesh, dimension, members_with_dimension(known_.groups, dimension));
  }

  /// [node][all, asked]
  std::vector<double> measures_at_nodes(std::span<const Batch> members) const {
    std::vector<double> sums(2 * static_cast<std::size_t>(space_.count));
    for (const Batch& batch : members) {
      MappedRule rule(batch, quadrature_);
      const ClosureNodes nodes(batch, space_);
      for (const int cell : batch.cells) {
        const std::span<const double> weights = rule.weights(cell);
        const double size = std::reduce(weights.begin(), weights.end());
        const bool is_asked = is_among(asked_[batch.dimension], batch, cell);
        for (int node = 0; node < nodes.size(); ++node) {
          double* sum = &sums[2 * static_cast<std::size_t>(nodes(cell, node))];
          sum[0] += size;
          sum[1] += is_asked ? size : 0;
        }
      }
    }
    combine_shared(space_, std::span(sums), Combine::sum, 2);
    return sums;
  }

  void correct_on(const Batch& batch, std::span<const double> shares, const FaceDensities& densities,
                  std::span<double> parts) const {
    MappedRule rule(batch, quadrature_);
    FaceNormals normals(batch, rule.points());
    const FaceDensity density_on = densities(batch, batch.in_cell(rule.points()));
    const ClosureNodes nodes(batch, space_);
    const std::vector<double> basis = nodes.element().tabulate(rule.points()).values;
    std::vector<double> density(rule.points().size());
    for (const int cell : batch.cells) {
      const double own = is_among(asked_[batch.dimension], batch, cell) ? 1 : 0;
      std::span<const double> weights;
      for (int node = 0; node < nodes.size(); ++node) {
        const auto found = std::lower_bound(known_.nodes.begin(), known_.nodes.end(), nodes(cell, node));
        const auto i = found - known_.nodes.begin();
        if (found == known_.nodes.end() || *found != nodes(cell, node) || shares[i] == own) continue;
        if (weights.empty()) {
          weights = rule.weights(cell);
          density_on(cell, normals(cell), density);
        }
        for (std::size_t point = 0; point < weights.size(); ++point)
          parts[i] += (own - shares[i]) * weights[point] * basis[point * nodes.size() + node] * density[point];
      }
    }
  }

  const NodalTotals& known_;
  const AskedEntities& asked_;
  const Space& space_;
  int quadrature_;
};

}  // namespace

AskedEntities members_by_dimension(std::span<const Group* const> groups) {
  AskedEntities members;
  for (int dimension = 0; dimension < std::ssize(members); ++dimension)
    members[dimension] = members_with_dimension(groups, dimension);
  return members;
}

std::vector<double> apportion(const NodalTotals& known, const AskedEntities& asked, const Space& space,
                              const FaceDensities& densities, int quadrature) {
  const Communicator& communicator = space.mesh->communicator;
  bool some = false;
  bool all = true;
  for (const Group* group : known.groups) {
    for (const Entity& member : group->members) {
      const bool is_asked = std::binary_search(asked[group->dimension].begin(), asked[group->dimension].end(), member);
      some = some || is_asked;
      all = all && is_asked;
    }
  }
  std::vector<double> parts(known.nodes.size());
  if (!communicator.any(some)) return parts;

  std::vector<double> shares(parts.size(), 1.0);
  if (!communicator.all(all)) {
    const PartialTotals partial(known, asked, space, quadrature);
    shares = partial.shares();
    partial.correct(shares, densities, parts);
  }
  for (std::size_t i = 0; i < parts.size(); ++i)
    if (known.nodes[i] < space.owned_count) parts[i] += shares[i] * known.totals[i];
  return parts;
}

}  // namespace lobatto
