#include "mesh/gmsh/reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <fstream>

#include "base/log.h"
#include "mesh/gmsh/cells.h"
#include "mesh/gmsh/links.h"
#include "mesh/groups.h"
#include "mesh/periodic.h"
#include "mesh/quality.h"
#include "mesh/soundness.h"

namespace lobatto::gmsh {
namespace {

std::string read_file(const MeshSource& source) {
  std::error_code failure;
  const std::uintmax_t size = std::filesystem::file_size(source.file, failure);
  std::string text(failure ? 0 : size, '\0');
  if (!failure && !std::ifstream(source.file, std::ios::binary).read(text.data(), static_cast<std::streamsize>(size)))
    failure = {errno != 0 ? errno : EIO, std::generic_category()};
  if (failure)
    throw input_error(source.place,
                      fmt::format("cannot read the mesh file '{}': {}", source.file.string(), failure.message()),
                      "Check its name. In a case file, a path is relative to that file's folder.");
  return text;
}

/// Gives the file's elements, of any dimension, to their physical groups.
class GroupMaker {
 public:
  GroupMaker(const Contents& contents, const Cells& cells, const Topology& topology)
      : contents_(&contents), cells_(&cells), topology_(&topology) {
    for (std::size_t list = 0; list < contents.elements.size(); ++list) add_members(list);
  }

  std::vector<Group> take() {
    std::vector<Group> result;
    for (auto& [label, entry] : groups_) {
      Group& group = entry.group;
      std::tie(group.dimension, group.tag) = label;
      if (const auto name = contents_->names.find(label); name != contents_->names.end()) group.name = name->second;
      if (entry.strays > 0)
        log::notice(fmt::format(
            "{}: group '{}' has elements that are no vertex, edge or face of any cell ({} in all), "
            "and they are left out. To keep them, embed them in the mesh (Gmsh's `In Volume` or `In Surface`).",
            contents_->file, label_of(group), entry.strays));
      std::sort(group.members.begin(), group.members.end());
      group.members.erase(std::unique(group.members.begin(), group.members.end()), group.members.end());
      if (!group.members.empty()) result.push_back(std::move(group));
    }
    return result;
  }

 private:
  struct Entry {
    Group group;
    int strays = 0;
  };

  std::vector<Entry*> groups_with(const Label& label) {
    std::vector<Entry*> entries;
    if (const auto tags = contents_->physical_tags.find(label); tags != contents_->physical_tags.end())
      for (const int tag : tags->second)
        if (tag != 0) entries.push_back(&groups_[{label.first, tag}]);
    return entries;
  }

  /// The element as each of its cells names it.
  std::vector<Entity> find(const Elements& elements, int element) const {
    Corners corners = no_corners;
    for (std::size_t corner = 0; corner < elements.kind.vertices.size(); ++corner) {
      corners[corner] = cells_->vertex_of_node[elements.nodes_of(element)[corner]];
      if (corners[corner] < 0) return {};
    }
    return topology_->find(elements.dimension(), corners);
  }

  void add_members(std::size_t list) {
    const Elements& elements = contents_->elements[list];
    const int codimension = cells_->mesh.dimension - elements.dimension();
    std::vector<Entry*> entries;
    for (int element = 0; element < elements.size(); ++element) {
      if (element == 0 || elements.labels[element] != elements.labels[element - 1])
        entries = groups_with({elements.dimension(), elements.labels[element]});
      if (codimension == 0) {
        for (Entry* entry : entries) entry->group.members.push_back(cells_->of_element[list][element]);
      } else if (!entries.empty()) {
        const std::vector<Entity> found = find(elements, element);
        for (Entry* entry : entries) {
          entry->strays += found.empty() ? 1 : 0;
          entry->group.has_inner_faces |= codimension == 1 && found.size() > 1;
          if (!found.empty()) entry->group.members.push_back(found[0]);
        }
      }
    }
  }

  const Contents* contents_;
  const Cells* cells_;
  const Topology* topology_;
  std::map<Label, Entry> groups_;
};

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

Mesh read_mesh(const MeshSource& source) {
  const Contents contents = parse(source.file.string(), read_file(source), source.periodic);
  Cells cells = make_cells(contents, source.scale);
  Mesh& mesh = cells.mesh;
  orient_cells(mesh);
  require_valid_cells(mesh);
  const Topology topology(mesh);
  std::vector<Entity> outer_faces = checked_outer_faces(mesh, topology);
  if (source.periodic) {
    mesh.periodic = periodic_entities(mesh, topology, outer_faces, pairings_of(contents, cells));
    if (mesh.periodic.empty())
      throw input_error(
          source.place,
          fmt::format("the mesh is said to be periodic, but '{}' {}", contents.file,
                      contents.has_periodic_section ? "pairs no outer faces" : "has no $Periodic section"),
          "Pair its sides in Gmsh, with Periodic Curve or Periodic Surface, or remove mesh.periodic.");
  } else if (contents.has_periodic_section) {
    log::notice(contents.file + ": $Periodic is ignored. To honour it, set mesh.periodic: true in the case.");
  }
  if (contents.model_dimension > mesh.dimension)
    log::notice(
        fmt::format("{}: the geometry has {}, but the file has no cells in them, so the mesh is {}D. If that is "
                    "a mistake, put them in a physical group and mesh them.",
                    contents.file, kind_of_group(contents.model_dimension), mesh.dimension));
  warn_of_unglued_parts(mesh, outer_faces);
  mesh.groups = GroupMaker(contents, cells, topology).take();
  add_boundary(mesh, std::move(outer_faces));
  return std::move(cells.mesh);
}

}  // namespace lobatto::gmsh
