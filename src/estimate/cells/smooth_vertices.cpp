#include "estimate/cells/smooth_vertices.h"

#include <algorithm>
#include <limits>

#include "mesh/groups.h"
#include "model/sampling/own_side.h"
#include "space/split_space.h"

namespace lobatto {
namespace {

using Regions = std::vector<std::vector<int>>;

std::vector<const Group*> groups_with_conditions(const Case& input, const Mesh& mesh) {
  std::vector<const Group*> groups;
  for (const Located<std::string>& name : input.boundary_groups) {
    std::vector<const Group*> found = matching_groups(mesh, name.value, 0, mesh.dimension - 1);
    if (found.empty()) found = matching_groups(mesh, name.value, mesh.dimension, mesh.dimension);
    groups.insert(groups.end(), found.begin(), found.end());
  }
  return groups;
}

std::vector<Entity> inner_faces_of(std::vector<const Group*> groups, const Mesh& mesh) {
  std::erase_if(groups, [&](const Group* group) { return !group->has_inner_faces; });
  if (groups.empty()) return {};
  const std::vector<Entity> faces = members_with_dimension(groups, mesh.dimension - 1);
  std::vector<Entity> inner;
  for (const Batch& batch : batches_from_all_sides(mesh, mesh.dimension - 1, faces))
    for (const int cell : batch.cells)
      if (const Entity face{batch.block, cell, batch.index};
          batch.sides == 2 && std::ranges::binary_search(faces, face))
        inner.push_back(face);
  std::ranges::sort(inner);
  return inner;
}

/// Gives the cells of each region nodes of their own. Each round takes the lowest region that is left at each vertex.
class RegionSplitter {
 public:
  RegionSplitter(Space vertices, const Regions& regions)
      : vertices_(std::move(vertices)), regions_(&regions), shared_(vertices_.halo.ranks.size()) {}

  Space split() && {
    std::vector<std::int32_t> lowest(vertices_.count, none);
    for_each_corner([&](std::int32_t& node, int region) { lowest[node] = std::min(lowest[node], region); });
    combine_shared(vertices_, std::span(lowest), Combine::min);
    for_each_corner([&](std::int32_t& node, int region) {
      if (region != lowest[node]) waiting_.push_back({&node, region});
    });
    count_ = vertices_.count;
    share([](std::int32_t vertex) { return vertex; });
    while (vertices_.mesh->communicator.any(!waiting_.empty())) take_next_regions();

    vertices_.count = count_;
    vertices_.halo.nodes.clear();
    for (std::size_t i = 0; i < shared_.size(); ++i) {
      vertices_.halo.nodes.insert(vertices_.halo.nodes.end(), shared_[i].begin(), shared_[i].end());
      vertices_.halo.offsets[i + 1] = static_cast<int>(vertices_.halo.nodes.size());
    }
    return std::move(vertices_);
  }

 private:
  static constexpr std::int32_t none = std::numeric_limits<std::int32_t>::max();

  struct Corner {
    std::int32_t* node;
    int region;
  };

  template <class Visit>
  void for_each_corner(const Visit& visit) {
    for (std::size_t block = 0; block < regions_->size(); ++block) {
      const std::size_t corners = reference_cell(vertices_.mesh->blocks[block].shape).vertices.size();
      std::int32_t* node = vertices_.cell_nodes[block].data();
      for (const int region : (*regions_)[block])
        for (std::size_t corner = 0; corner < corners; ++corner) visit(*node++, region);
    }
  }

  void take_next_regions() {
    std::vector<std::int32_t> lowest(vertices_.count, none), nodes(vertices_.count, none);
    for (const auto& [node, region] : waiting_) lowest[*node] = std::min(lowest[*node], region);
    combine_shared(vertices_, std::span(lowest), Combine::min);
    for (std::int32_t vertex = 0; vertex < vertices_.count; ++vertex)
      if (lowest[vertex] != none) nodes[vertex] = count_++;
    std::vector<Corner> rest;
    for (const Corner& corner : waiting_) {
      if (corner.region == lowest[*corner.node])
        *corner.node = nodes[*corner.node];
      else
        rest.push_back(corner);
    }
    waiting_ = std::move(rest);
    share([&](std::int32_t vertex) { return nodes[vertex]; });
  }

  template <class NodeOf>
  void share(const NodeOf& node_of) {
    const HaloPlan& halo = vertices_.halo;
    for (std::size_t i = 0; i < shared_.size(); ++i)
      for (int entry = halo.offsets[i]; entry < halo.offsets[i + 1]; ++entry)
        if (const std::int32_t node = node_of(halo.nodes[entry]); node != none) shared_[i].push_back(node);
  }

  Space vertices_;
  const Regions* regions_;
  std::vector<std::vector<std::int32_t>> shared_;  ///< [neighbouring rank]
  std::vector<Corner> waiting_;
  std::int32_t count_ = 0;
};

bool are_all_in_first(const Regions& regions) {
  return std::ranges::all_of(regions, [](const std::vector<int>& block) {
    return std::ranges::all_of(block, [](int region) { return region == 0; });
  });
}

}  // namespace

Space smooth_vertices(const Case& input, const Observables& observables, const Mesh& mesh, double time) {
  const std::vector<const Group*> groups = groups_with_conditions(input, mesh);
  Space vertices = make_split_space(mesh, 1, inner_faces_of(groups, mesh), Periods::apart).space;
  Regions regions(observables.materials.begin(), observables.materials.end());
  if (observables.formulas && observables.formulas->any_may_jump())
    mesh.communicator.together([&] { regions = observables.formulas->regions(mesh, time); });
  constexpr int held = 1 << 30;
  for (const Entity& cell : members_with_dimension(groups, mesh.dimension)) regions[cell.block][cell.cell] ^= held;
  if (mesh.communicator.all(are_all_in_first(regions))) return vertices;
  return RegionSplitter(std::move(vertices), regions).split();
}

}  // namespace lobatto
