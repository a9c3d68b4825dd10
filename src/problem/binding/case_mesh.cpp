#include "problem/binding/case_mesh.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/log.h"
#include "base/wording.h"
#include "mesh/findings.h"
#include "mesh/groups.h"
#include "problem/run_log.h"
#include "problem/sampling/named_groups.h"

namespace lobatto {
namespace {

/// This rank's faces that some entry of `boundaries` names; ascending.
std::vector<Entity> faces_with_conditions(const Case& input, const Mesh& mesh) {
  std::vector<const Group*> groups;
  for (const BoundaryEntry& entry : input.boundaries)
    for (const Group* group : boundary_groups(mesh, entry.groups))
      if (group->dimension == mesh.dimension - 1) groups.push_back(group);
  return members_of(groups);
}

bool has_all(const std::vector<Entity>& faces, const std::vector<Entity>& some) {
  return std::all_of(some.begin(), some.end(),
                     [&](const Entity& face) { return std::binary_search(faces.begin(), faces.end(), face); });
}

/// A file pairs sides to make them periodic, or only to have them meshed alike. Conditions on them show the latter.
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
                  "this mesh has such "
                  "sides, with no condition. If they are periodic too, save it as version 4.1 (gmsh -format msh41).",
                  mesh.source.file, pairs));
}

std::string describe(const JoinedSeams& seams) {
  if (seams.nodes == 0) return "none to join: no parts touch, or nearly, without sharing nodes";
  return fmt::format("joined {} to others{}", counted(seams.nodes, "node"),
                     seams.gap > 0 ? fmt::format(", across gaps of up to {:.3g}", seams.gap) : "");
}

}  // namespace

void MeshNotes::log() const {
  for (const std::string& line : seams) log_line("seams", line);
  for (const std::string& line : periodic) log_line("periodic", line);
}

CaseMesh load_case_mesh(const Case& input, const MeshSource& source, const Communicator& communicator) {
  MeshNotes notes;
  Mesh mesh = load_mesh(source, communicator, [&](const FileMesh& read) {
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
