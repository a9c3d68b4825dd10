#include "run/case_mesh.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/log.h"
#include "base/wording.h"
#include "mesh/cad/meshing.h"
#include "mesh/groups.h"
#include "mesh/load/load_mesh.h"
#include "mesh/load/settle_seams.h"
#include "mesh/read/findings.h"
#include "model/case/contacts.h"
#include "model/interfaces/contact_faces.h"
#include "model/sampling/named_groups.h"
#include "run/cell_sizes.h"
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

std::string describe(const JoinedSeams& seams, std::int64_t tied_faces) {
  std::string tied = fmt::format("{} are unlike, and are tied", counted(tied_faces, "face"));
  if (seams.nodes == 0 && tied_faces > 0) return tied;
  if (seams.nodes == 0 && seams.left.count > 0) return "none to join: `contacts` names all the faces that touch";
  if (seams.nodes == 0) return "none to join: no parts touch, or nearly, without sharing nodes";
  return fmt::format("joined {} to others{}{}", counted(seams.nodes, "node"),
                     seams.gap > 0 ? fmt::format(", across gaps of up to {:.3g}", seams.gap) : "",
                     tied_faces > 0 ? "; " + tied : "");
}

/// A geometry's parts are joined unasked, though the case may have meant a crack.
void note_seams(const Case& input, const JoinedSeams& seams, std::int64_t tied_faces, MeshNotes& notes) {
  if (input.document["mesh"].find("seams") != nullptr)
    notes.seams.push_back(describe(seams, tied_faces));
  else if (seams.nodes > 0 || tied_faces > 0)
    log::notice(
        fmt::format("{}: parts touch, or nearly, and are taken as one body: {}. For a crack or a gap, set "
                    "`mesh.seams: apart`.",
                    input.mesh.file.string(), describe(seams, tied_faces)));
}

/// The entries of `contacts` that are between bodies.
std::vector<ContactEntry> contacts_between_bodies(const Case& input) {
  std::vector<ContactEntry> entries = contacts_of(input);
  std::erase_if(entries, [](const ContactEntry& entry) { return entry.with.empty(); });
  return entries;
}

/// This rank's faces of both sides of the entries, ascending.
std::vector<Entity> faces_of_contacts(const Mesh& mesh, std::span<const ContactEntry> entries) {
  GroupNames names;
  for (const ContactEntry& entry : entries)
    for (const GroupNames& side : {entry.groups, entry.with}) names.insert(names.end(), side.begin(), side.end());
  return contact_faces(mesh, names);
}

/// Tied faces are inside the body. They stay in `boundary` if an entry uses that name to find them.
void remove_ties_from_boundary(Mesh& mesh, std::vector<ContactEntry> entries) {
  for (const ContactEntry& entry : entries)
    for (const GroupNames& side : {entry.groups, entry.with})
      if (std::ranges::count(side, "boundary", &Located<std::string>::value) > 0) return;
  std::erase_if(entries, [](const ContactEntry& entry) { return !entry.is_tied; });
  if (!entries.empty()) remove_from_boundary(mesh, faces_of_contacts(mesh, entries));
}

/// Null if the case has no faces to keep apart.
KeepApart keeping_contacts_apart(const Case& input) {
  if (contacts_between_bodies(input).empty()) return nullptr;
  return [&input](FileMesh& read) {
    add_placed_groups(entries_of(input.document["mesh"], "groups"), read.outer_faces, read.mesh);
    std::vector<FacePair> apart;
    for (const ContactEntry& entry : contacts_between_bodies(input))
      apart.push_back({contact_faces(read.mesh, entry.groups), contact_faces(read.mesh, entry.with)});
    return apart;
  };
}

}  // namespace

void MeshNotes::log() const {
  for (const std::string& line : geometry) log::line("geometry", line);
  for (const std::string& line : seams) log::line("seams", line);
  for (const std::string& line : periodic) log::line("periodic", line);
  for (const std::string& line : groups) log::line("group", line);
}

CaseMesh load_case_mesh(const Case& input, const MeshSource& source, const Communicator& communicator) {
  MeshNotes notes;
  const auto review = [&](FileMesh& read) {
    refuse_dropped_coordinates(input, read);
    notes.groups = add_placed_groups(entries_of(input.document["mesh"], "groups"), read.outer_faces, read.mesh);
    if (source.box) return;
    refuse_unsolved_blocks(read.mesh);
    refuse_conditions_on_skin(input, read);
    const std::vector<ContactEntry> contacts = contacts_between_bodies(input);
    const std::int64_t tied_faces = settle_seams(source, read, faces_of_contacts(read.mesh, contacts));
    remove_ties_from_boundary(read.mesh, contacts);
    refuse_empty_boundary(input, read.mesh);
    require_stated_seams(source, read);
    if (!source.periodic && !read.findings.paired_sides.empty()) require_stated_period(input, read);
    if (source.seams == Seams::join) note_seams(input, read.findings.joined_seams, tied_faces, notes);
    if (source.meshing) notes.geometry.push_back(source.meshing->result->description);
    if (!source.periodic.value_or(false)) return;
    notes.periodic = describe_paired_sides(read);
    mention_dropped_pairs(input, read);
  };
  Mesh mesh = load_mesh(source, communicator, review, keeping_contacts_apart(input));
  return {refined_to_sizes(input, std::move(mesh)), std::move(notes)};
}

}  // namespace lobatto
