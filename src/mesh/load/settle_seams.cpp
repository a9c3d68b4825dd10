#include "mesh/load/settle_seams.h"

#include <algorithm>

#include "base/phase.h"
#include "mesh/pairing/seam_faces.h"
#include "mesh/pairing/tied_faces.h"
#include "mesh/read/assemble/steps.h"

namespace lobatto {

std::int64_t settle_seams(const MeshSource& source, FileMesh& read, std::span<const Entity> named) {
  Mesh& mesh = read.mesh;
  const bool joins = source.seams == Seams::join;
  if (read.findings.open_seams.count == 0 || (!joins && mesh.communicator.all(named.empty()))) return 0;
  const Phase phase("MeshSeams");
  const slices::Connections connections = slices::connections_of(mesh);
  const touch::Surface surface(mesh, connections.topology, connections.outer_faces);
  const double known_gap = 2 * read.findings.joined_seams.gap;
  std::vector<Entity> settled(named.begin(), named.end());
  SeamFaces tied;
  if (joins) {
    std::vector<Entity> others;
    std::ranges::set_difference(read.outer_faces, named, std::back_inserter(others));
    tied = seam_faces(surface, find_touches(surface, known_gap), others, known_gap);
    settled.insert(settled.end(), tied.all.begin(), tied.all.end());
  }
  read.findings.open_seams =
      slices::tally_of(mesh, find_touches(surface, known_gap, surface.marked(surface.vertices_of(settled))));
  const auto count = mesh.communicator.sum<std::int64_t>(std::ssize(tied.all));
  if (count == 0) return 0;
  remove_from_boundary(mesh, tied.all);
  mesh.groups.push_back({std::string(tied_seams_name), 0, mesh.dimension - 1, false, std::move(tied.all)});
  if (mesh.communicator.any(!tied.faceted.empty()))
    mesh.groups.push_back({std::string(curved_seams_name), 0, mesh.dimension - 1, false, std::move(tied.faceted)});
  return count;
}

void remove_from_boundary(Mesh& mesh, std::span<const Entity> tied) {
  const auto boundary = std::ranges::find_if(mesh.groups, [](const Group& group) {
    return group.name == "boundary" && group.tag == 0 && group.origin.kind == GroupOrigin::Kind::plain;
  });
  if (boundary == mesh.groups.end()) return;
  const FacePairing pairing(mesh, tied, tied, tie_limits(0));
  std::vector<Entity> covered;
  for (const OuterFace& face : pairing.slaves())
    if (covered_share(pairing, face.index) > 0.5) covered.push_back(face.entity);
  std::ranges::sort(covered);
  std::erase_if(boundary->members, [&](const Entity& face) { return std::ranges::binary_search(covered, face); });
}

}  // namespace lobatto
