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

void add_boundary(Mesh& mesh, std::vector<Entity> outer_faces) {
  for (const Group& group : mesh.groups)
    if (group.name == "boundary") return;
  std::vector<Entity> periodic;
  for (const PeriodicEntity& entry : mesh.periodic)
    if (entry.dimension == mesh.dimension - 1) periodic.push_back(entry.entity);
  std::sort(periodic.begin(), periodic.end());
  std::erase_if(outer_faces,
                [&](const Entity& face) { return std::binary_search(periodic.begin(), periodic.end(), face); });
  mesh.groups.push_back({"boundary", 0, mesh.dimension - 1, false, std::move(outer_faces)});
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

Mesh mesh_from_slices(MeshSlice slice, double scale, const Communicator& communicator) {
  const Phase phase("MeshCheck");
  std::optional<slices::NodeDirectory> nodes(std::in_place, slice, communicator);
  slices::Cells cells = make_cells(slice, *nodes, scale, communicator);
  if (slice.periods.empty() && slice.node_sets.empty()) nodes.reset();
  Mesh& mesh = cells.mesh;
  mesh = spread_along_curve(std::move(mesh));
  orient_cells(mesh);
  require_valid_cells(mesh);
  const SpreadTopology topology(mesh);
  std::vector<Entity> outer_faces = checked_outer_faces(mesh, topology);
  if (!slice.periods.empty())
    mesh.periodic =
        periodic_entities(mesh, topology, outer_faces, pairings_of(slice, *nodes, mesh, topology.directory()));
  warn_of_unglued_parts(mesh, outer_faces);
  fill_groups(cells, slice, topology);
  if (!slice.node_sets.empty()) add_node_sets(mesh, slice, *nodes, topology, outer_faces);
  add_boundary(mesh, std::move(outer_faces));
  return std::move(cells.mesh);
}

}  // namespace lobatto
