#include "model/supports/reaction_splitter.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "base/exchange.h"
#include "model/fields/solution_sampler.h"
#include "model/sampling/face_normals.h"

namespace lobatto {
namespace {

/// The estimated reaction that one side of a face contributes to its support at one node.
struct SideEstimate {
  int support = 0;
  std::int64_t node = 0;  ///< its global number
  Point at{};
  Point force{};
  double stiffness = 0;
};

void estimate_sides(const SupportSides& sides, const ReactionState& state, std::span<const std::int32_t> contested,
                    int quadrature, Mail<SideEstimate>& estimates) {
  const Batch& batch = sides.faces;
  const Space& space = *state.solution.space;
  MappedRule rule(batch, quadrature);
  FaceNormals normals(batch, rule.points());
  SolutionSampler sampler(state.solution, batch.block, batch.in_cell(rule.points()), state.formulas);
  const ClosureNodes nodes(batch, space);
  MappedPoints node_map(batch, nodes.element().nodes());
  const std::vector<double> basis = nodes.element().tabulate(rule.points()).values;
  std::vector<Point> densities(rule.points().size());
  for (std::size_t side = 0; side < batch.cells.size(); ++side) {
    const int cell = batch.cells[side];
    sampler.select(LaneCells(cell));
    const double stiffness = state.estimate(
        {{batch.block, cell, batch.index}, sampler.state(0), rule.positions(cell), normals(cell)}, densities);
    const std::span<const double> weights = rule.weights(cell);
    const std::span<const Point> positions = node_map.positions(cell);
    for (int node = 0; node < nodes.size(); ++node) {
      if (!std::binary_search(contested.begin(), contested.end(), nodes(cell, node))) continue;
      Point force{};
      for (std::size_t point = 0; point < weights.size(); ++point)
        force = plus_scaled(force, weights[point] * basis[point * nodes.size() + node], densities[point]);
      // A coefficient need only be finite inside the cells. Without an estimate, the face's weight is its measure
      // alone.
      const bool is_usable = std::isfinite(force[0] + force[1] + force[2] + stiffness);
      estimates[sides.supports[side].rank].push_back({sides.supports[side].index,
                                                      space.global_number(nodes(cell, node)), positions[node],
                                                      is_usable ? force : Point{}, is_usable ? stiffness : 0});
    }
  }
}

/// Two fixed values closer than this differ only by the rounding of the mesh's coordinates. Collective.
double value_tolerance(const NodalValues& solution) {
  std::array<double, 6> peaks{};  // the maxima of each component and of its negative
  peaks.fill(std::numeric_limits<double>::lowest());
  for (std::size_t entry = 0; entry < solution.values.size(); ++entry) {
    double* pair = &peaks[2 * (entry % solution.components)];
    pair[0] = std::max(pair[0], solution.values[entry]);
    pair[1] = std::max(pair[1], -solution.values[entry]);
  }
  solution.space->mesh->communicator.reduce(std::span<double>(peaks), MPI_MAX);
  double tolerance = 0;
  for (int i = 0; i < 2 * solution.components; i += 2)
    tolerance = std::max(tolerance, 1e-5 * (peaks[i] + peaks[i + 1]) + 1e-14 * std::max(peaks[i], peaks[i + 1]));
  return tolerance;
}

}  // namespace

ReactionSplitter::ReactionSplitter(std::vector<Constraint> constraints, EntityIndex constrained,
                                   const EntityIndex& reported, int quadrature)
    : constraints_(std::move(constraints)),
      constrained_(std::move(constrained)),
      reported_(&reported),
      quadrature_(quadrature) {}

/// If a point or curve fixes a node at another value than the faces around it prescribe, it carries the load there.
/// Those faces then have no claim along that direction.
std::vector<NodeBalance::Claim> ReactionSplitter::claims_of_shares(const ReactionState& state) const {
  const NodalValues& solution = state.solution;
  const double tolerance = nodes_->any_meets_lower ? value_tolerance(solution) : 0;
  const auto is_overridden = [&](const Constraint& constraint, const Point& direction,
                                 const SupportNodes::Share& share) {
    if (!share.meets_lower || !constraint.value) return false;
    const double found = dot(direction, vector_at(solution.values, share.node, solution.components));
    return std::abs(found - state.value_factor * (*constraint.value)(share.at, solution.time)) > tolerance;
  };
  std::vector<NodeBalance::Claim> claims;
  claims.reserve(nodes_->shares.size());
  for (const SupportNodes::Share& share : nodes_->shares) {
    const SupportEntity& support = nodes_->supports[share.support];
    NodeBalance::Claim& claim = claims.emplace_back(NodeBalance::Claim{support.dimension, {}, share.measure, {}});
    for (const EntityIndex::Entry& entry : support.constraints) {
      const Constraint& constraint = constraints_[entry.list];
      const Point direction = constraint.direction_at
                                  ? constraint.direction_at(support.entity, solution.space->degree, share.in_support)
                                  : constraint.direction;
      if (!is_overridden(constraint, direction, share)) claim.directions.add(direction);
    }
  }
  return claims;
}

void ReactionSplitter::add_estimates(const ReactionState& state, std::span<NodeBalance::Claim> claims) const {
  const Space& space = *state.solution.space;
  Mail<SideEstimate> estimates;
  for (const SupportSides& sides : nodes_->sides)
    estimate_sides(sides, state, nodes_->contested, quadrature_, estimates);

  const std::vector<SupportNodes::Share>& shares = nodes_->shares;
  std::vector<double> stiffnesses(shares.size());
  for (const SideEstimate& estimate : deliver(space.mesh->communicator, std::move(estimates))) {
    auto share = std::partition_point(shares.begin(), shares.end(),
                                      [&](const SupportNode& one) { return one.support < estimate.support; });
    // A support that spans a period has a node twice, so take the nearest. Across a contact resistance, the support
    // lacks the other side's nodes.
    const auto distance = [&](const SupportNode& one) { return length_of(difference(one.at, estimate.at)); };
    auto nearest = shares.end();
    for (; share != shares.end() && share->support == estimate.support; ++share)
      if (space.global_number(share->node) == estimate.node &&
          (nearest == shares.end() || distance(*share) < distance(*nearest)))
        nearest = share;
    if (nearest == shares.end()) continue;
    const auto index = nearest - shares.begin();
    claims[index].estimate = plus_scaled(claims[index].estimate, 1, estimate.force);
    stiffnesses[index] += estimate.stiffness;
  }
  for (std::size_t index = 0; index < claims.size(); ++index)
    if (claims[index].dimension == space.mesh->dimension - 1 && stiffnesses[index] > 0)
      claims[index].weight *= stiffnesses[index];
}

std::vector<NodeBalance> ReactionSplitter::balances_of(std::span<const NodeBalance::Claim> claims) const {
  std::vector<NodeBalance> balances(nodes_->contested.size());
  for (std::size_t index = 0; index < claims.size(); ++index)
    balances[nodes_->shares[index].contested].add(claims[index]);
  constexpr int width = sizeof(NodeBalance) / sizeof(double);
  combine_shared(nodes_->contested_space,
                 std::span(reinterpret_cast<double*>(balances.data()), width * balances.size()), Combine::sum, width);
  return balances;
}

/// A master's reaction includes what acts on the fine faces at its hanging nodes. Those that are contested take their
/// estimates out of it, so that the rest is as on a conforming mesh.
std::function<Point(std::int32_t node)> ReactionSplitter::totals_at_nodes(const ReactionState& state,
                                                                          std::span<const NodeBalance> balances) const {
  const std::optional<HangingNodes>& hanging = nodes_->hanging;
  if (!hanging || !nodes_->any_contested) return state.total_at;
  std::vector<double> taken(std::size_t{3} * state.solution.space->count);
  for (std::size_t index = 0; index < balances.size(); ++index)
    if (const std::int32_t node = nodes_->contested[index]; hanging->hangs(node))
      std::ranges::copy(balances[index].estimates(), &taken[std::size_t{3} * node]);
  std::vector<double> passed = taken;
  hanging->pass_to_masters(passed, 3);
  return [&state, &hanging, taken = std::move(taken), passed = std::move(passed)](std::int32_t node) {
    return hanging->hangs(node) ? vector_at(taken, node, 3)
                                : difference(state.total_at(node), vector_at(passed, node, 3));
  };
}

void ReactionSplitter::add_to(std::span<Resultant> totals, const ReactionState& state) {
  const NodalValues& solution = state.solution;
  if (!nodes_) nodes_ = find_support_nodes(*solution.space, constrained_, *reported_, quadrature_);
  std::vector<Resultant> resultants(nodes_->supports.size());
  const auto give = [&](const SupportNode& constrained, const Point& force) {
    const Point displacement = vector_at(solution.values, constrained.node, solution.components);
    resultants[constrained.support].add(force, state.pivot.lever(constrained.at, displacement));
  };
  std::vector<NodeBalance::Claim> claims;
  std::vector<NodeBalance> balances;
  if (nodes_->any_contested) {
    claims = claims_of_shares(state);
    add_estimates(state, claims);
    balances = balances_of(claims);
  }
  const auto total_at = totals_at_nodes(state, balances);
  for (const SupportNode& constrained : nodes_->whole) give(constrained, total_at(constrained.node));
  std::vector<NodeBalance::Division> divisions;
  divisions.reserve(balances.size());
  for (std::size_t index = 0; index < balances.size(); ++index)
    divisions.push_back(balances[index].divide(total_at(nodes_->contested[index])));
  for (std::size_t index = 0; index < claims.size(); ++index)
    give(nodes_->shares[index], divisions[nodes_->shares[index].contested].part_of(claims[index]));
  for (std::size_t index = 0; index < resultants.size(); ++index)
    credit_reports(nodes_->supports[index].reports, resultants[index], totals);
}

}  // namespace lobatto
