#include "mesh/adapt/bisection/interfaces.h"

#include <algorithm>

#include "mesh/plex/cell_order.h"
#include "mesh/topology/distributed_topology.h"

namespace lobatto {

Interfaces::Interfaces(const Mesh& mesh) : is_on_border_(mesh.global_vertices.size()) {
  if (mesh.communicator.size() == 1 && mesh.periodic.empty()) return;
  is_on_border_ = shared_or_periodic_vertices(mesh);
  std::vector<GlobalName> names;
  for (const PeriodicEntity& periodic : mesh.periodic)
    if (periodic.dimension > 0) add(corners_of(mesh, periodic.dimension, periodic.entity), periodic.aliases, names);
  for (int dimension = 1; dimension < mesh.dimension; ++dimension) add_shared(mesh, dimension, names);
  for (const Match& match : match_names(mesh.communicator, names)) all_[match.mine].partners.push_back(match);
}

void Interfaces::add(const Corners& vertices, const GlobalName& numbers, std::vector<GlobalName>& names) {
  if (!indices_.emplace(sorted(vertices), static_cast<int>(all_.size())).second) return;
  GlobalName name{-1, -1, -1, -1};
  const std::ptrdiff_t count = std::ranges::find(vertices, no_corner) - vertices.begin();
  std::copy_n(numbers.begin(), count, name.begin());
  name = sorted_name(name);
  Corners ordered = no_corners;
  for (int i = 0; i < count; ++i) ordered[std::ranges::find(name, numbers[i]) - name.begin()] = vertices[i];
  all_.push_back({ordered});
  names.push_back(name);
}

void Interfaces::add_shared(const Mesh& mesh, int dimension, std::vector<GlobalName>& names) {
  const auto is_on_border = [&](std::int32_t vertex) { return vertex == no_corner || may_have(vertex); };
  for (int block = 0; block < std::ssize(mesh.blocks); ++block) {
    const int count = static_cast<int>(reference_cell(mesh.blocks[block].shape).entities[dimension].size());
    for (int cell = 0; cell < mesh.blocks[block].partition_boundary_count; ++cell)
      for (int index = 0; index < count; ++index)
        if (const Corners vertices = corners_of(mesh, dimension, {block, cell, index});
            std::ranges::all_of(vertices, is_on_border))
          add(vertices, global_corners(mesh, dimension, {block, cell, index}), names);
  }
}

int Interfaces::find(const Corners& vertices) const {
  if (!may_have(vertices[0]) || !may_have(vertices[1])) return -1;
  const auto found = indices_.find(vertices);
  return found == indices_.end() ? -1 : found->second;
}

}  // namespace lobatto
