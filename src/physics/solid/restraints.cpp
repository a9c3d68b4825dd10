#include "physics/solid/restraints.h"

#include <algorithm>
#include <cmath>

#include "mesh/geometry/vectors.h"
#include "model/interfaces/ties.h"
#include "operators/hanging_links.h"
#include "physics/solid/connections/connections.h"

namespace lobatto {
namespace {

/// Appends an independent subset of one node's candidates, which come with the latest entry first. Within an entry, the
/// direction furthest from those already kept is taken first.
void append_independent(const SolidModel& model, std::span<const Restraint> candidates, std::vector<Restraint>& kept) {
  const std::size_t first = kept.size();
  Jacobian constrained;
  double least_angle = 0;
  while (constrained.dimension < model.dimension()) {
    const Restraint* best = nullptr;
    double most = least_angle;
    for (const Restraint& candidate : candidates) {
      if (best && candidate.entry != best->entry) break;
      const double added =
          length_of(difference(candidate.direction, tangential_part(candidate.direction, constrained)));
      if (added <= std::max(most, candidate.least_angle)) continue;
      most = added;
      best = &candidate;
    }
    if (!best) break;
    kept.push_back(*best);
    least_angle = std::max(least_angle, best->least_angle);
    constrained.tangents[constrained.dimension++] = best->direction;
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

/// [node]: 1 on the axis of an axisymmetric mesh. Empty for any other mesh. Collective.
std::vector<std::int32_t> mark_axis(const SolidModel& model, const Space& space) {
  if (!model.is_axisymmetric()) return {};
  std::vector<std::int32_t> marks(space.count);
  const std::vector<Point> positions = node_coordinates(space);
  for (const std::vector<std::int32_t>& nodes : space.cell_nodes)  // a pressure's node is in no cell
    for (const std::int32_t node : nodes) marks[node] = model.is_on_axis(positions[node]) ? 1 : 0;
  combine_shared(space, std::span(marks), Combine::max);
  return marks;
}

/// Throws an Error if a radial support moves a node of the axis, which would tear a hole there. Collective.
void require_axis_at_rest(const Support& support, const FixedNodes& fixed, std::span<const std::int32_t> is_on_axis,
                          const SolidModel& model) {
  std::array<double, 2> largest{};  // off the axis, and on it
  for (std::size_t i = 0; i < fixed.nodes.size(); ++i) {
    double& own = largest[is_on_axis[fixed.nodes[i]]];
    own = std::max(own, std::abs(fixed.values[i]));
  }
  model.mesh->communicator.reduce(std::span<double>(largest), MPI_MAX);
  if (largest[1] > std::max(1e-6 * largest[0], 1e-4 * model.axis_radius))
    throw input_error(support.value.place(), "this displacement moves points of the axis radially",
                      "Make its x component 0 at x = 0, as in 0.01 * x.");
}

/// Collective.
void append_candidates(const Support& support, const FixedNodes& fixed, const Space& space,
                       std::vector<Restraint>& candidates) {
  if (!support.surface) {
    for (std::size_t i = 0; i < fixed.nodes.size(); ++i)
      candidates.push_back({fixed.nodes[i], support.entry, support.direction, fixed.values[i]});
    return;
  }
  // Two entries may share one smooth surface. Where they meet, each has a normal that is off by its doubt.
  for (const auto& [node, normal, doubt] : support.surface->normals_at(space)) {
    const auto found = std::ranges::lower_bound(fixed.nodes, node);
    if (found == fixed.nodes.end() || *found != node) continue;  // it hangs
    const double value = fixed.values[found - fixed.nodes.begin()];
    candidates.push_back({node, support.entry, normal, value, std::min(0.02 + 3 * doubt, 0.55)});
  }
}

/// No node of a rigid face becomes a tie's slave, not even one of its masters. Collective.
std::vector<LinkTerm> tie_terms(const SolidModel& model, const Dofs& dofs) {
  if (!model.ties) return {};
  if (model.connections->rigid_faces.empty()) return model.ties->terms(dofs);
  std::vector<int> fixed = dofs.fixed();
  for (const RigidFace& face : model.connections->rigid_faces)
    for (const int node : nodes_on(face.faces, dofs.space()))
      for (int axis = 0; axis < dofs.components(); ++axis) fixed.push_back(node * dofs.components() + axis);
  std::ranges::sort(fixed);
  fixed.erase(std::unique(fixed.begin(), fixed.end()), fixed.end());
  return model.ties->terms(Dofs(dofs.backend(), dofs.shared_space(), std::move(fixed), SlantedNodes()));
}

}  // namespace

std::shared_ptr<const Space> solid_space(const SolidModel& model, int degree) {
  const auto split = shared_split_space(*model.mesh, degree, model.connections->cuts, model.connections->periods());
  return {split, &split->space};
}

std::vector<Restraint> restrain_nodes(const SolidModel& model, const Space& space, double time) {
  std::vector<Restraint> restraints = supported_nodes(model, space, time);
  connect_nodes(model, space, restraints);
  return restraints;
}

std::vector<Restraint> supported_nodes(const SolidModel& model, const Space& space, double time) {
  constexpr Point radial{1, 0, 0};
  std::vector<Restraint> candidates;
  const std::vector<std::int32_t> is_on_axis = mark_axis(model, space);
  for (std::int32_t node = 0; node < std::ssize(is_on_axis); ++node)
    if (is_on_axis[node] != 0) candidates.push_back({.node = node, .entry = Restraint::of_axis, .direction = radial});
  for (auto support = model.supports.rbegin(); support != model.supports.rend(); ++support) {
    const FixedValue& given = *support;
    const FixedNodes fixed = fix_nodes({&given, 1}, space, time);
    if (model.is_axisymmetric() && support->direction == radial)
      require_axis_at_rest(*support, fixed, is_on_axis, model);
    append_candidates(*support, fixed, space, candidates);
  }
  std::stable_sort(candidates.begin(), candidates.end(),
                   [](const Restraint& a, const Restraint& b) { return a.node < b.node; });
  std::vector<Restraint> kept;
  for_each_restrained(candidates, [&](std::span<const Restraint> node) { append_independent(model, node, kept); });
  return kept;
}

std::shared_ptr<Dofs> restrained_dofs(const SolidModel& model, std::span<const Restraint> restraints,
                                      const std::shared_ptr<const Space>& space, Backend& backend,
                                      std::vector<LinkTerm> ties) {
  const int n = model.dimension();
  std::vector<int> fixed;
  SlantedNodes slanted;
  for_each_restrained(restraints, [&](std::span<const Restraint> node) {
    std::array<double, 9> projector{};
    bool is_slanted = false;
    for (int k = 0; k < n * n; ++k) {
      projector[k] = k / n == k % n ? 1 : 0;
      for (const Restraint& each : node) projector[k] -= each.dual[k / n] * each.direction[k % n];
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
  auto dofs = std::make_shared<Dofs>(backend, space, std::move(fixed), std::move(slanted), model.smoothing_step_factor);
  std::vector<LinkTerm> connections;
  if (!model.connections->is_empty()) {
    std::vector<Restraint> supports = supported_nodes(model, *space);
    connections = connect_nodes(model, *space, supports);
  }
  std::ranges::copy(tie_terms(model, *dofs), std::back_inserter(ties));
  link_hanging_nodes(*dofs, std::move(ties), std::move(connections));
  return dofs;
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
      if (each.entry != Restraint::of_axis) force = plus_scaled(force, dot(each.dual, residual), each.direction);
    forces.append(node.front().node, force, model.dimension());
  });
  reactions = std::move(forces);
}

}  // namespace lobatto
