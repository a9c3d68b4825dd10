#include "mesh/slice.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <system_error>

#include "base/phase.h"
#include "mesh/curve_order.h"
#include "mesh/quality.h"
#include "mesh/slice/steps.h"
#include "mesh/soundness.h"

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

MeshSlice::Elements& MeshSlice::elements_of(int type) {
  for (Elements& list : elements)
    if (list.type == type) return list;
  elements.emplace_back().type = type;
  return elements.back();
}

std::unique_ptr<MappedFile> open_mesh_file(const MeshSource& source, const Communicator& communicator) {
  std::unique_ptr<MappedFile> file;
  communicator.together([&] {
    try {
      file = std::make_unique<MappedFile>(source.file);
    } catch (const std::system_error& failure) {
      throw input_error(
          source.place,
          fmt::format("cannot read the mesh file '{}': {}", source.file.string(), failure.code().message()),
          communicator.is_root() ? "Check its name. In a case file, a path is relative to that file's folder."
                                 : "Each rank reads a slice of it, so put it where all the job's nodes can see it.");
    }
  });
  const auto size = static_cast<std::int64_t>(file->text().size());
  if (communicator.min(size) != communicator.max(size))
    throw input_error(source.place, fmt::format("the ranks see different files at '{}'", source.file.string()),
                      "Each rank reads a slice of it, so give all the job's nodes the same file.");
  return file;
}

FileMesh mesh_from_slices(MeshSlice slice, const MeshSource& source, const Communicator& communicator) {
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
  if (source.seams == Seams::join)
    findings.joined_seams = join_seams(mesh, connections, source.place, [&](const slices::Renumbering& renumber) {
      renumber_corners(cells, renumber);
      renumber_corners(odd_middles, renumber);
      if (nodes) nodes->renumber(renumber);
    });
  if (source.periodic.value_or(false) && !slice.periods.empty())
    mesh.periodic =
        periodic_entities(mesh, topology, outer_faces, pairings_of(slice, *nodes, mesh, topology.directory()));
  fill_groups(cells, slice, topology);
  if (!slice.node_sets.empty()) add_node_sets(mesh, slice, *nodes, odd_middles, topology, outer_faces);
  if (!slice.periods.empty()) findings.paired_sides = paired_sides(slice, *nodes, mesh, connections);
  std::vector<Entity> unpaired = without_periodic_faces(mesh, std::move(outer_faces));
  // A file with no groups at all has all its pairs.
  if (slice.lists_only_grouped_periods && !mesh.groups.empty())
    findings.possibly_paired = slices::ungrouped_faces(mesh, unpaired);
  add_boundary(mesh, std::move(unpaired));
  return {std::move(cells.mesh), std::move(findings)};
}

}  // namespace lobatto
