#include "problem/solid/restraints.h"

#include <algorithm>
#include <cmath>

#include "mesh/geometry/vectors.h"

namespace lobatto {
namespace {

/// Directions that are closer than this, in radians, to those that a node already has are the same but for rounding.
constexpr double least_independence = 1e-4;

/// Appends those of one node's candidates that hold it. They come with the latest entry first; within an entry, the
/// direction that adds most goes first.
void append_winners(const SolidModel& model, std::span<const Restraint> candidates, std::vector<Restraint>& winners) {
  const std::size_t first = winners.size();
  Jacobian held;
  while (held.dimension < model.dimension()) {
    const Restraint* best = nullptr;
    double most = least_independence;
    for (const Restraint& candidate : candidates) {
      const Support& support = model.supports[candidate.support];
      if (best && support.entry != model.supports[best->support].entry) break;
      const double added = length_of(difference(support.direction, tangential_part(support.direction, held)));
      if (added <= most) continue;
      most = added;
      best = &candidate;
    }
    if (!best) break;
    winners.push_back(*best);
    held.tangents[held.dimension++] = model.supports[best->support].direction;
  }
  const std::array<Point, 3> duals = held.inverse();
  for (int i = 0; i < held.dimension; ++i) winners[first + i].dual = duals[i];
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
  std::vector<Restraint> winners;
  for_each_restrained(candidates, [&](std::span<const Restraint> node) { append_winners(model, node, winners); });
  return winners;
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
  return std::make_shared<Dofs>(backend, space, std::move(fixed), std::move(slanted), model.smoothing_effort);
}

Array<double> given_displacements(std::span<const Restraint> restraints, const Dofs& dofs) {
  const int n = dofs.components();
  std::vector<int> entries;
  std::vector<double> values;
  for_each_restrained(restraints, [&](std::span<const Restraint> node) {
    Point given{};
    for (const Restraint& each : node) given = plus_scaled(given, each.value, each.dual);
    for (int axis = 0; axis < n; ++axis) entries.push_back(node.front().node * n + axis);
    values.insert(values.end(), given.begin(), given.begin() + n);
  });
  Array<double> vector = dofs.zeros<double>();
  const Array<int> places(dofs.device(), entries);
  const Array<double> numbers(dofs.device(), values);
  dofs.backend().prepare();  // this may be the first of the device's loops to run
  dofs.device().for_each(places.size(), kernels::AddAt{{}, vector.data(), places.data(), numbers.data()});
  return vector;
}

}  // namespace lobatto
