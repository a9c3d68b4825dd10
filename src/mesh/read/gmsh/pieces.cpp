#include "mesh/read/gmsh/pieces.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <utility>

namespace lobatto::gmsh {
namespace {

Error only_one_piece(const Place& place, std::string_view which) {
  return input_error(place,
                     fmt::format("this file holds only {}: it is one piece of a mesh that was split into files", which),
                     "Save the mesh as one file (Mesh.PartitionSplitMeshFiles = 0); lobatto partitions it itself.");
}

/// Gmsh numbers the nodes of a whole mesh from 1 with no gaps, and a piece keeps those numbers.
bool nodes_have_gaps(Scanner& in, const Outline& outline) {
  ElementKinds kinds;
  for (const Run& run : outline.runs) {
    if (run.series() != Run::nodes) continue;
    MeshSlice some;
    read_run(in, run, kinds, some);
    if (*std::max_element(some.node_numbers.begin(), some.node_numbers.end()) > outline.total(Run::nodes)) return true;
  }
  return false;
}

}  // namespace

void require_all_partitions(const PartitionedEntities& entities, const Outline& outline) {
  if (entities.partitions <= 1 || entities.owners.empty()) return;
  const auto is_grouped = [&](const MeshSlice::Label& label) { return !outline.group_tags.at(label).empty(); };
  std::set<int> present;
  bool saves_all = false;  // and not only the elements in groups
  for (const Run& run : outline.runs) {
    if (run.kind != Run::elements_4) continue;
    const MeshSlice::Label label{dimension_of(element_kind(run.type).value().shape), run.label};
    const auto owner = entities.owners.find(label);  // ghost cells have none
    if (owner == entities.owners.end()) continue;
    present.insert(owner->second);
    saves_all = saves_all || !is_grouped(label);
  }
  // Later releases of Gmsh list every partition's entities in each piece, and earlier ones only the piece's own.
  const int top = entities.owners.rbegin()->first.first;
  std::set<int> listed;
  bool lacks_cells = false;
  for (const auto& [label, owner] : entities.owners) {
    listed.insert(owner);
    lacks_cells = lacks_cells || (label.first == top && (saves_all || is_grouped(label)) && !present.contains(owner));
  }
  if (lacks_cells || listed.size() == 1)
    throw only_one_piece(entities.place, fmt::format("{} of the mesh's {} partitions",
                                                     present.size() > 1 ? "some" : "one", entities.partitions));
}

void require_all_partitions(Scanner& in, const std::string& file, const Outline& outline) {
  ElementKinds kinds;
  std::optional<int> only;
  bool has_neighbours = false;
  // The cells are in the last runs. If one of those names no partition, the mesh is not partitioned.
  for (auto run = outline.runs.rbegin(); run != outline.runs.rend(); ++run) {
    if (run->kind != Run::elements_2) continue;
    const PartitionsOfRun found = partitions_of_run(in, *run, kinds);
    if (!only && found.owners.empty()) return;
    for (const int owner : found.owners)
      if (std::exchange(only, owner).value_or(owner) != owner) return;
    has_neighbours = has_neighbours || found.has_ghosts;
  }
  // Other programs put a whole mesh in partition 1, so there must be more to show that it is a piece.
  if (only && (*only > 1 || has_neighbours || file.ends_with("_1.msh") || nodes_have_gaps(in, outline)))
    throw only_one_piece({file}, fmt::format("partition {}", *only));
}

}  // namespace lobatto::gmsh
