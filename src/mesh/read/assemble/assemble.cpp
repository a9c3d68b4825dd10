#include "mesh/read/assemble/assemble.h"

#include <algorithm>
#include <optional>

#include "base/phase.h"
#include "mesh/check/quality.h"
#include "mesh/check/soundness.h"
#include "mesh/facets/find_facets.h"
#include "mesh/plex/curve_order.h"
#include "mesh/read/assemble/steps.h"

namespace lobatto {
namespace {

void renumber_corners(slices::Cells& cells, const slices::Renumbering& renumber) {
  std::vector<std::int64_t*> ids;
  for (slices::GroupedElements& elements : cells.by_dimension)
    for (GlobalName& corners : elements.corners)
      for (std::int64_t& corner : corners) ids.push_back(&corner);
  renumber(ids);
}

std::vector<Entity> without_periodic_faces(const Mesh& mesh, std::vector<Entity> faces) {
  std::vector<Entity> periodic;
  for (const PeriodicEntity& entry : mesh.periodic)
    if (entry.dimension == mesh.dimension - 1) periodic.push_back(entry.entity);
  std::sort(periodic.begin(), periodic.end());
  std::erase_if(faces, [&](const Entity& face) { return std::binary_search(periodic.begin(), periodic.end(), face); });
  return faces;
}

void add_boundary(Mesh& mesh, std::vector<Entity> faces) {
  for (const Group& group : mesh.groups)
    if (group.name == "boundary") return;
  mesh.groups.push_back({"boundary", 0, mesh.dimension - 1, false, std::move(faces)});
}

}  // namespace

FileMesh mesh_from_slices(MeshSlice slice, const MeshSource& source, const Communicator& communicator,
                          const KeepApart& keep_apart) {
  const Phase phase("MeshCheck");
  std::optional<slices::NodeDirectory> nodes(std::in_place, slice, communicator);
  std::vector<slices::OddMiddle> odd_middles = slices::odd_middles(slice, *nodes, communicator);
  slices::Cells cells = make_cells(slice, *nodes, source.scale, communicator);
  if (slice.periods.empty() && slice.node_sets.empty()) nodes.reset();
  Mesh& mesh = cells.mesh;
  mesh = spread_along_curve(std::move(mesh));
  orient_cells(mesh);
  require_valid_cells(mesh);
  slices::Connections connections = slices::connections_of(mesh);
  auto& [topology, outer_faces] = connections;
  refuse_split_quadrilaterals(mesh, topology, outer_faces);
  MeshFindings findings;
  for (int axis = 0; axis < 3; ++axis)
    findings.dropped_coordinates[axis] = source.scale * cells.dropped_coordinates[axis];
  if (!source.seams) findings.open_seams = open_seams(mesh, connections);
  const auto add_groups = [&](slices::Cells& to) {
    fill_groups(to, slice, connections.topology);
    if (!slice.node_sets.empty())
      add_node_sets(to.mesh, slice, *nodes, odd_middles, connections.topology, connections.outer_faces);
  };
  if (source.seams == Seams::join) {
    std::vector<FacePair> apart;
    if (keep_apart) {
      slices::Cells copy = cells;
      add_groups(copy);
      add_boundary(copy.mesh, outer_faces);
      FileMesh unjoined{std::move(copy.mesh), {}, outer_faces};
      apart = keep_apart(unjoined);
    }
    findings.joined_seams =
        join_seams(mesh, connections, source.place, std::move(apart), [&](const slices::Renumbering& renumber) {
          renumber_corners(cells, renumber);
          renumber_corners(odd_middles, renumber);
          if (nodes) nodes->renumber(renumber);
        });
    findings.open_seams = findings.joined_seams.left;
  }
  if (source.periodic.value_or(false) && !slice.periods.empty())
    mesh.periodic =
        periodic_entities(mesh, topology, outer_faces, pairings_of(slice, *nodes, mesh, topology.directory()));
  add_groups(cells);
  if (!slice.periods.empty()) findings.paired_sides = paired_sides(slice, *nodes, mesh, connections);
  std::vector<Entity> unpaired = without_periodic_faces(mesh, std::move(outer_faces));
  // Gmsh drops no pairs from a file that has no groups at all.
  if (slice.lists_only_grouped_periods && !mesh.groups.empty())
    findings.possibly_paired = slices::ungrouped_faces(mesh, unpaired);
  add_boundary(mesh, unpaired);
  mesh.facets = find_facets(mesh, topology, unpaired);
  return {std::move(cells.mesh), std::move(findings), std::move(unpaired)};
}

}  // namespace lobatto
