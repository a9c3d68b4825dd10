#include "physics/solid/connections/connections.h"

#include <fmt/core.h>

#include <algorithm>
#include <numbers>

#include "mesh/geometry/vectors.h"
#include "model/case/no_answer.h"
#include "model/sampling/named_groups.h"
#include "model/sampling/periodic_nodes.h"

namespace lobatto {
namespace {

/// Each node can follow only one thing. Collective.
void require_separate(const Connections& connections, const Mesh& mesh) {
  const std::shared_ptr<const Space> space = shared_space(mesh, 1);
  const std::vector<std::int32_t> is_periodic = mark_periodic_nodes(*space);
  std::vector<bool> is_taken(space->count);
  const auto take = [&](std::span<const Batch> faces, const Place& place, bool may_be_periodic) {
    const std::vector<int> nodes = nodes_on(faces, *space);
    if (mesh.communicator.any(std::ranges::any_of(nodes, [&](int node) { return is_taken[node]; })))
      throw input_error(place, "these faces touch those of another entry with `rigid` or `preload`",
                        "Name rigid faces that touch in one entry, and cut a bolt away from them.");
    if (!may_be_periodic &&
        mesh.communicator.any(std::ranges::any_of(nodes, [&](int n) { return is_periodic[n] != 0; })))
      throw input_error(place, "these faces touch a periodic side",
                        "A bolt's cut must keep clear of them, and so must a rigid face, unless the symmetry is "
                        "cyclic. Let the sides pass elsewhere, or use symmetry planes.");
    for (const int node : nodes) is_taken[node] = true;
  };
  for (const RigidFace& face : connections.rigid_faces) take(face.faces, face.place, connections.cycle.has_value());
  for (const Bolt& bolt : connections.bolts) take(bolt.sides, bolt.place, false);
}

/// Every sector must have the same loads, turned about the axis.
void require_cyclic_loads(const SolidCase& input, const CyclicAxis& cycle, const Mesh& mesh) {
  const auto is_along_axis = [&](const Point& vector) {
    return length_of(cross(vector, cycle.axis)) <= 1e-5 * length_of(vector);
  };
  const char* remedy = "Every sector must have the same loads, turned about that axis. Mesh the whole body.";
  if (const Value* gravity = input.document.find("gravity")) {
    Point vector{};
    std::ranges::transform(expressions_of(gravity), vector.begin(), [](const Expression& one) { return one({}); });
    if (!is_along_axis(vector))
      throw input_error(gravity->place, "gravity is not along the axis of the cyclic symmetry", remedy);
  }
  if (const std::optional<Spin> spin = spin_of(input, mesh); spin)
    if (!is_along_axis(spin->axis) || length_of(cycle.radius_to(spin->through)) > 1e-5 * cycle.size)
      throw input_error(input.document["spin"].place, "the spin is not about the axis of the cyclic symmetry", remedy);
}

}  // namespace

Connections bind_connections(const SolidCase& input, const Mesh& mesh) {
  Connections connections{find_cycle(mesh), {}, {}, {}};
  if (connections.cycle) require_cyclic_loads(input, *connections.cycle, mesh);
  for (int index = 0; index < std::ssize(input.boundaries); ++index) {
    const SolidBoundaryEntry& entry = input.boundaries[index];
    if (entry.rigid) {
      const auto groups = named_groups(mesh, entry.groups, mesh.dimension - 1, mesh.dimension - 1);
      connections.rigid_faces.push_back(
          bind_rigid_face(entry.place, index, batches_of(mesh, groups), connections.cycle, mesh));
    }
    if (entry.preload)
      for (Bolt& bolt : bind_bolts(entry, mesh)) connections.bolts.push_back(std::move(bolt));
  }
  for (const Bolt& bolt : connections.bolts)
    connections.cuts.insert(connections.cuts.end(), bolt.faces.begin(), bolt.faces.end());
  std::ranges::sort(connections.cuts);
  if (!connections.rigid_faces.empty() || !connections.bolts.empty()) require_separate(connections, mesh);
  return connections;
}

std::vector<LinkTerm> connect_nodes(const SolidModel& model, const Space& space, std::vector<Restraint>& restraints) {
  const Connections& connections = *model.connections;
  if (connections.is_empty()) return {};
  ConnectedNodes nodes(space, restraints);
  for (const RigidFace& face : connections.rigid_faces) connect_rigid_face(face, model, nodes);
  if (!connections.bolts.empty()) connect_bolts(model, nodes);
  if (connections.cycle) connect_cyclic_sides(*connections.cycle, model, nodes);
  restraints = nodes.all_restraints();
  return std::move(nodes.terms);
}

void require_small_turns(const Connections& connections, const Solution& solution) {
  constexpr double most_degrees = 1;
  const auto check = [&](const RigidFace& face, std::string_view what, const std::string& remedy) {
    if (const double degrees = rotation_of(face, solution) * 180 / std::numbers::pi; degrees > most_degrees)
      throw NoAnswer(StopReason::unstable, face.place,
                     {fmt::format("{} does not work with large rotations: these faces have turned by {:.3g} degrees, "
                                  "and the limit is {}",
                                  what, degrees, most_degrees),
                      remedy});
  };
  for (const RigidFace& face : connections.rigid_faces)
    check(face, "`rigid`", "Mesh a stiff plate in their place, or move them with a `displacement`.");
  for (const Bolt& bolt : connections.bolts)
    check(bind_rigid_face(bolt.place, 0, bolt.sides, std::nullopt, *solution.space->mesh), "`preload`",
          "Shorten the bolt by a thermal strain, which turns with it.");
}

}  // namespace lobatto
