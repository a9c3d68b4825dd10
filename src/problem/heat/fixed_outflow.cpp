#include "problem/heat/fixed_outflow.h"

#include <algorithm>
#include <numeric>

#include "mesh/vectors.h"
#include "problem/heat/fields.h"
#include "problem/sampling/mapped_points.h"

namespace lobatto {
namespace {

bool contains(const std::vector<Entity>& sorted, const Batch& batch, int cell) {
  return std::binary_search(sorted.begin(), sorted.end(), Entity{batch.block, cell, batch.index});
}

/// Square to a face of the reference cell, and outward.
Point reference_normal(const EntityKind& face) {
  const Shape shape = face.cell_block().shape;
  Jacobian along{face.dimension};
  for (int axis = 0; axis < face.dimension; ++axis) along.tangents[axis] = entity_axis(shape, face.entity(), axis);
  const Point outward = difference(point_in_cell(shape, face.entity(), {}), reference_centre(shape));
  return difference(outward, tangential_part(outward, along));
}

/// The heat that the computed flux takes out through faces of one kind, less what their loads take.
class FaceOutflow {
 public:
  FaceOutflow(const HeatModel& model, const HeatState& state, const Batch& batch, int quadrature)
      : model_(model),
        batch_(batch),
        flux_field_(heat_flux_field(model)),
        temperature_field_(temperature_field()),
        normal_(reference_normal(batch)),
        rule_(batch, quadrature),
        points_(batch.in_cell(rule_.points())),
        cell_map_(cells_of(*model.mesh, batch.block), points_),
        flux_(flux_field_, {&state.space, state.temperature}, batch.block, points_),
        temperature_(temperature_field_, {&state.space, state.temperature}, batch.block, points_),
        interpolation_(lagrange_element(batch.entity().shape, state.space.degree), rule_.points()),
        factors_(points_.size()) {}

  /// Times the function that has these values at the face's nodes.
  double weighted(int cell, std::span<const double> nodal) {
    interpolation_.values(nodal, factors_);
    const std::span<const double> weights = rule_.weights(cell);
    for (std::size_t point = 0; point < weights.size(); ++point) factors_[point] *= weights[point];
    return conducted(cell) + loaded(cell);
  }

 private:
  double conducted(int cell) {
    const std::span<const Jacobian> jacobians = cell_map_.jacobians(cell);
    const std::span<const double> flux = flux_(cell);
    double total = 0;
    for (std::size_t point = 0; point < factors_.size(); ++point) {
      const std::array<Point, 3> inverse = jacobians[point % jacobians.size()].inverse();
      Point normal{};
      for (int axis = 0; axis < 3; ++axis) normal = plus_scaled(normal, normal_[axis], inverse[axis]);
      const Point here{flux[3 * point], flux[3 * point + 1], flux[3 * point + 2]};
      if (factors_[point] != 0) total += factors_[point] * dot(here, normal) / length_of(normal);
    }
    return total;
  }

  double loaded(int cell) {
    const std::span<const Point> positions = rule_.positions(cell);
    const std::span<const double> temperatures = temperature_(cell);
    double total = 0;
    for (const FaceLoad& load : model_.loads)
      if (contains(load.faces, batch_, cell))
        for (std::size_t point = 0; point < factors_.size(); ++point)
          total += factors_[point] * load.inflow(positions[point], temperatures[point]);
    return total;
  }

  const HeatModel& model_;
  const Batch& batch_;
  Field flux_field_;
  Field temperature_field_;
  Point normal_;
  MappedRule rule_;
  std::vector<Point> points_;
  MappedPoints cell_map_;
  FieldSampler flux_;
  FieldSampler temperature_;
  NodesToPoints interpolation_;
  std::vector<double> factors_;
};

/// One entry's outflow, when only some of its members are asked for.
class Apportionment {
 public:
  Apportionment(const HeatModel& model, int entry, const HeatState& state, const AskedEntities& asked, int quadrature)
      : model_(model), entry_(entry), state_(state), asked_(asked), quadrature_(quadrature) {}

  /// For each fixed node, the asked fraction of the measure of the members that touch it, counting only those of the
  /// highest dimension there. Collective.
  std::vector<double> shares() const {
    std::vector<double> result(state_.fixed.nodes.size());
    for (int dimension = 0; dimension <= model_.mesh->dimension; ++dimension) {
      const std::vector<Batch> members = members_with(dimension);
      if (model_.mesh->communicator.all(members.empty())) continue;
      const std::vector<double> sums = measures_at_nodes(members);
      for (std::size_t i = 0; i < result.size(); ++i)
        if (const double* sum = &sums[2 * static_cast<std::size_t>(state_.fixed.nodes[i])]; sum[0] > 0)
          result[i] = sum[1] / sum[0];
    }
    return result;
  }

  /// This rank's part of what it takes to give each face its own integral in place of its share of those at a node.
  double correction(std::span<const double> shares) const {
    const std::vector<const Group*>& groups = model_.fixed[entry_].groups;
    // The flux on one side of an inner face says nothing of what the face takes.
    if (std::any_of(groups.begin(), groups.end(), [](const Group* group) { return group->has_inner_faces; })) return 0;
    double total = 0;
    for (const Batch& batch : members_with(model_.mesh->dimension - 1)) total += correction_on(batch, shares);
    return total;
  }

 private:
  std::vector<Batch> members_with(int dimension) const {
    return batches_of(*model_.mesh, dimension, members_with_dimension(model_.fixed[entry_].groups, dimension));
  }

  /// [node][all, asked]
  std::vector<double> measures_at_nodes(std::span<const Batch> members) const {
    std::vector<double> sums(2 * static_cast<std::size_t>(state_.space.count));
    for (const Batch& batch : members) {
      MappedRule rule(batch, quadrature_);
      const ClosureNodes nodes(batch, state_.space);
      for (const int cell : batch.cells) {
        const std::span<const double> weights = rule.weights(cell);
        const double size = std::reduce(weights.begin(), weights.end());
        const bool is_asked = contains(asked_[batch.dimension], batch, cell);
        for (int node = 0; node < nodes.size(); ++node) {
          double* sum = &sums[2 * static_cast<std::size_t>(nodes(cell, node))];
          sum[0] += size;
          sum[1] += is_asked ? size : 0;
        }
      }
    }
    combine_shared(state_.space, std::span(sums), Combine::sum, 2);
    return sums;
  }

  double correction_on(const Batch& batch, std::span<const double> shares) const {
    const FixedNodes& fixed = state_.fixed;
    FaceOutflow outflow(model_, state_, batch, quadrature_);
    const ClosureNodes nodes(batch, state_.space);
    std::vector<double> excess(nodes.size());
    double total = 0;
    for (const int cell : batch.cells) {
      const double own = contains(asked_[batch.dimension], batch, cell) ? 1 : 0;
      for (int node = 0; node < nodes.size(); ++node) {
        const auto i =
            std::lower_bound(fixed.nodes.begin(), fixed.nodes.end(), nodes(cell, node)) - fixed.nodes.begin();
        excess[node] = fixed.entries[i] == entry_ ? own - shares[i] : 0;
      }
      if (std::any_of(excess.begin(), excess.end(), [](double part) { return part != 0; }))
        total += outflow.weighted(cell, excess);
    }
    return total;
  }

  const HeatModel& model_;
  int entry_;
  const HeatState& state_;
  const AskedEntities& asked_;
  int quadrature_;
};

}  // namespace

double fixed_outflow(const HeatModel& model, int entry, const HeatState& state, const AskedEntities& asked,
                     int quadrature) {
  const Communicator& communicator = model.mesh->communicator;
  bool some = false;
  bool all = true;
  for (const Group* group : model.fixed[entry].groups) {
    for (const Entity& member : group->members) {
      const bool is_asked = std::binary_search(asked[group->dimension].begin(), asked[group->dimension].end(), member);
      some = some || is_asked;
      all = all && is_asked;
    }
  }
  if (!communicator.any(some)) return 0;

  const FixedNodes& fixed = state.fixed;
  std::vector<double> shares(fixed.nodes.size(), 1.0);
  double total = 0;
  if (!communicator.all(all)) {
    const Apportionment apportionment(model, entry, state, asked, quadrature);
    shares = apportionment.shares();
    total = apportionment.correction(shares);
  }
  for (std::size_t i = 0; i < fixed.nodes.size(); ++i)
    if (fixed.entries[i] == entry && fixed.nodes[i] < state.space.owned_count) total += shares[i] * state.outflow[i];
  return communicator.sum(total);
}

}  // namespace lobatto
