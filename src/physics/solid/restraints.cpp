#include "physics/solid/restraints.h"

#include <algorithm>
#include <cmath>

#include "mesh/geometry/vectors.h"

namespace lobatto {
namespace {

/// A direction within this angle, in radians, of those that a node already has differs from them only by rounding.
constexpr double least_independence = 1e-4;

/// Appends an independent subset of one node's candidates, which come with the latest entry first. Within an entry, the
/// direction furthest from those already kept is taken first.
void append_independent(const SolidModel& model, std::span<const Restraint> candidates, std::vector<Restraint>& kept) {
  const std::size_t first = kept.size();
  Jacobian constrained;
  while (constrained.dimension < model.dimension()) {
    const Restraint* best = nullptr;
    double most = least_independence;
    for (const Restraint& candidate : candidates) {
      const Support& support = model.supports[candidate.support];
      if (best && support.entry != model.supports[best->support].entry) break;
      const double added = length_of(difference(support.direction, tangential_part(support.direction, constrained)));
      if (added <= most) continue;
      most = added;
      best = &candidate;
    }
    if (!best) break;
    kept.push_back(*best);
    constrained.tangents[constrained.dimension++] = model.supports[best->support].direction;
  }
  const std::array<Point, 3> duals = constrained.inverse();
  for (int i = 0; i < constrained.dimension; ++i) kept[first + i].dual = duals[i];
}

/// Calls `visit` with the restraints of each node.
template <class Visit>
void for_each_restrained(std::span<const Restraint> restraints, const Visit& visit) {
  for (auto first = restraints.begin(); first != restraints.end();) {
    const auto end = std::find_if(first, restraints.end(), [&](const Restraint& r) { return r.node != first->node; });
    visit(std::span(first, end));
    first = end;
  }
}

}  // namespace

std::vector<Restraint> restrain_nodes(const SolidModel& model, const Space& space) {
  std::vector<Restraint> candidates;
  for (int support = static_cast<int>(model.supports.size()); support-- > 0;) {
    const FixedValue& given = model.supports[support];
    const FixedNodes fixed = fix_nodes({&given, 1}, space);
    for (std::size_t i = 0; i < fixed.nodes.size(); ++i)
      candidates.push_back({fixed.nodes[i], support, fixed.values[i], {}});
  }
  std::stable_sort(candidates.begin(), candidates.end(),
                   [](const Restraint& a, const Restraint& b) { return a.node < b.node; });
  std::vector<Restraint> kept;
  for_each_restrained(candidates, [&](std::span<const Restraint> node) { append_independent(model, node, kept); });
  return kept;
}

std::shared_ptr<Dofs> restrained_dofs(const SolidModel& model, std::span<const Restraint> restraints,
                                      const std::shared_ptr<const Space>& space, Backend& backend) {
  const int n = model.dimension();
  std::vector<int> fixed;
  SlantedNodes slanted;
  for_each_restrained(restraints, [&](std::span<const Restraint> node) {
    std::array<double, 9> projector{};
    bool is_slanted = false;
    for (int k = 0; k < n * n; ++k) {
      projector[k] = k / n == k % n ? 1 : 0;
      for (const Restraint& each : node)
        projector[k] -= each.dual[k / n] * model.supports[each.support].direction[k % n];
      is_slanted = is_slanted || (k / n != k % n && std::abs(projector[k]) > 1e-13);
    }
    if (is_slanted && std::ssize(node) < n) {
      slanted.nodes.push_back(node.front().node);
      slanted.projectors.insert(slanted.projectors.end(), projector.begin(), projector.begin() + n * n);
      return;
    }
    for (int axis = 0; axis < n; ++axis)
      if (projector[axis * (n + 1)] < 0.5) fixed.push_back(node.front().node * n + axis);
  });
  return std::make_shared<Dofs>(backend, space, std::move(fixed), std::move(slanted), model.smoothing_step_factor);
}

SparseVector given_displacements(std::span<const Restraint> restraints, int dimension) {
  SparseVector all;
  for_each_restrained(restraints, [&](std::span<const Restraint> node) {
    Point given{};
    for (const Restraint& each : node) given = plus_scaled(given, each.value, each.dual);
    all.append(node.front().node, given, dimension);
  });
  return all;
}

void keep_support_forces(const SolidModel& model, std::span<const Restraint> restraints, SparseVector& reactions) {
  if (reactions.entries.empty()) return;
  SparseVector forces;
  for_each_restrained(restraints, [&](std::span<const Restraint> node) {
    const Point residual = reactions.vector_at(node.front().node, model.dimension());
    Point force{};
    for (const Restraint& each : node)
      force = plus_scaled(force, dot(each.dual, residual), model.supports[each.support].direction);
    forces.append(node.front().node, force, model.dimension());
  });
  reactions = std::move(forces);
}

}  // namespace lobatto
