#include "run/case_mesh.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/log.h"
#include "base/wording.h"
#include "mesh/groups.h"
#include "mesh/load/load_mesh.h"
#include "mesh/read/findings.h"
#include "model/sampling/named_groups.h"
#include "run/placed_groups.h"

namespace lobatto {
namespace {

/// This rank's faces that some entry of `boundaries` names; ascending.
std::vector<Entity> faces_with_conditions(const Case& input, const Mesh& mesh) {
  std::vector<const Group*> groups;
  for (const Group* group : boundary_groups(mesh, input.boundary_groups))
    if (group->dimension == mesh.dimension - 1) groups.push_back(group);
  return members_of(groups);
}

bool has_all(const std::vector<Entity>& faces, const std::vector<Entity>& some) {
  return std::all_of(some.begin(), some.end(),
                     [&](const Entity& face) { return std::binary_search(faces.begin(), faces.end(), face); });
}

/// A file pairs sides either to make them periodic, or only to mesh them alike. Conditions on all of them show the
/// latter; otherwise the case must state which.
void require_stated_period(const Case& input, const FileMesh& read) {
  const Mesh& mesh = read.mesh;
  const auto& pairs = read.findings.paired_sides;
  const std::vector<Entity> given = faces_with_conditions(input, mesh);
  const int sides = 2 * static_cast<int>(pairs.size());
  int bare = 0;
  while (bare < sides && has_all(given, pairs[bare / 2][bare % 2].faces)) ++bare;
  bare = mesh.communicator.min(bare);
  if (bare == sides) return;
  throw input_error(
      input.mesh.place,
      fmt::format("'{}' pairs {} with {}, and the case gives the former no condition", mesh.source.file,
                  describe(mesh, pairs[bare / 2][bare % 2]), describe(mesh, pairs[bare / 2][1 - bare % 2])),
      "State mesh.periodic: under `mesh`, add `periodic: true` if paired sides share their unknowns, or "
      "`periodic: false` if they are ordinary sides, insulated or free unless they have a condition.");
}

void mention_dropped_pairs(const Case& input, const FileMesh& read) {
  const Mesh& mesh = read.mesh;
  const std::vector<Entity>& doubtful = read.findings.possibly_paired;
  if (mesh.communicator.all(doubtful.empty()) ||
      mesh.communicator.all(has_all(faces_with_conditions(input, mesh), doubtful)))
    return;
  std::string pairs;
  for (const std::string& line : describe_paired_sides(read)) pairs += (pairs.empty() ? "" : "; ") + line;
  log::notice(
      fmt::format("{} pairs only {}. Gmsh's format 2.2 drops the pairs of sides that are in no physical group, and "
                  "this mesh has such sides, with no condition. If they are periodic too, save it as version 4.1 "
                  "(gmsh -format msh41).",
                  mesh.source.file, pairs));
}

/// Only the built-in group `boundary` can be empty. Any other name has members, or is no group.
void refuse_empty_boundary(const Case& input, const Mesh& mesh) {
  const std::vector<const Group*> found = matching_groups(mesh, "boundary", 0, mesh.dimension);
  if (found.size() != 1 || !found[0]->fault.cause.empty() || !mesh.communicator.all(found[0]->members.empty())) return;
  for (const auto& [name, place] : input.boundary_groups)
    if (name == "boundary")
      throw input_error(
          place, "the group 'boundary' is empty: the mesh is closed or periodic, so it has no outer faces",
          mesh.dimension < mesh.space_dimension
              ? "If a solid is meant, mesh its inside too. If not, name a group of the mesh, or remove the entry."
              : "Name a group of the mesh, or remove the entry.");
}

/// If a solid's volume is in no physical group, Gmsh saves only its surfaces. They are then the cells, and a condition
/// that was meant for the solid's faces would apply to the whole mesh.
void refuse_conditions_on_skin(const Case& input, const FileMesh& read) {
  const Mesh& mesh = read.mesh;
  if (read.findings.geometry_dimension <= mesh.dimension) return;
  for (const auto& [name, place] : input.boundary_groups)
    for (const Group* group : find_held_groups(mesh, name, place))
      if (group->dimension == mesh.dimension)
        throw input_error(
            place,
            fmt::format("the mesh has no cells in its geometry's {}, so '{}' holds cells and is no boundary",
                        kind_of_group(read.findings.geometry_dimension), name),
            fmt::format("Put the {} in a physical group, and mesh them. If the {} alone are the body, delete the "
                        "former from the geometry.",
                        kind_of_group(read.findings.geometry_dimension), kind_of_group(mesh.dimension)));
}

/// An Exodus II block is part of the body, whether or not the case names it.
void refuse_unsolved_blocks(const Mesh& mesh) {
  for (const Group& group : mesh.groups)
    if (group.origin.kind == GroupOrigin::Kind::block && group.dimension > 0 && !group.origin.is_unread &&
        !group.fault.cause.empty())
      throw input_error({mesh.source.file}, group.fault.cause, group.fault.remedy);
}

void refuse_dropped_coordinates(const Case& input, const FileMesh& read) {
  for (int axis = 0; axis < 3; ++axis) {
    const double dropped = read.findings.dropped_coordinates[axis];
    const std::optional<Expression>& user = input.first_with_coordinate.at(axis);
    if (dropped != 0 && user)
      throw input_error(
          user->place(),
          fmt::format("{0} uses {1}, but the mesh lies flat at {1} = {2:g}, and so has no such coordinate", user->key(),
                      "xyz"[axis], dropped),
          "Write the number that you mean in its place.");
  }
}

std::string describe(const JoinedSeams& seams) {
  if (seams.nodes == 0) return "none to join: no parts touch, or nearly, without sharing nodes";
  return fmt::format("joined {} to others{}", counted(seams.nodes, "node"),
                     seams.gap > 0 ? fmt::format(", across gaps of up to {:.3g}", seams.gap) : "");
}

}  // namespace

void MeshNotes::log() const {
  for (const std::string& line : seams) log::line("seams", line);
  for (const std::string& line : periodic) log::line("periodic", line);
  for (const std::string& line : groups) log::line("group", line);
}

CaseMesh load_case_mesh(const Case& input, const MeshSource& source, const Communicator& communicator) {
  MeshNotes notes;
  Mesh mesh = load_mesh(source, communicator, [&](FileMesh& read) {
    refuse_dropped_coordinates(input, read);
    notes.groups = add_placed_groups(entries_of(input.document["mesh"], "groups"), read.outer_faces, read.mesh);
    if (source.box) return;
    refuse_unsolved_blocks(read.mesh);
    refuse_conditions_on_skin(input, read);
    refuse_empty_boundary(input, read.mesh);
    require_stated_seams(source, read);
    if (!source.periodic && !read.findings.paired_sides.empty()) require_stated_period(input, read);
    if (source.seams == Seams::join) notes.seams.push_back(describe(read.findings.joined_seams));
    if (!source.periodic.value_or(false)) return;
    notes.periodic = describe_paired_sides(read);
    mention_dropped_pairs(input, read);
  });
  return {std::move(mesh), std::move(notes)};
}

}  // namespace lobatto
