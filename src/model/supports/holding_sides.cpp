#include "model/supports/holding_sides.h"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "base/exchange.h"
#include "mesh/topology/distributed_topology.h"

namespace lobatto {
namespace {

/// A face as one cell has it.
struct FaceView {
  GlobalName name;  ///< sorted
  int rank = 0;
  Entity face;
  int face_holder = -1;
  int cell_holder = -1;
};

struct CreditedSide {
  Entity face;
  HolderAddress holder;
};

/// Each goes to the rank that will see all the views of its face.
Mail<FaceView> marked_faces(const Space& space, const std::vector<bool>& marked, const FindHolder& find_holder) {
  const Mesh& mesh = *space.mesh;
  const int dimension = mesh.dimension - 1;
  Mail<FaceView> views;
  for (int block = 0; block < std::ssize(mesh.blocks); ++block) {
    const Element& element = lagrange_element(mesh.blocks[block].shape, space.degree);
    const auto faces = std::ssize(reference_cell(element.shape()).entities[dimension]);
    const std::size_t size = element.size();
    for (int cell = 0; cell < mesh.blocks[block].count; ++cell) {
      const auto nodes = std::span(space.cell_nodes[block]).subspan(cell * size, size);
      if (std::none_of(nodes.begin(), nodes.end(), [&](std::int32_t node) { return marked[node]; })) continue;
      for (int index = 0; index < faces; ++index) {
        const std::vector<int>& closure = element.closure(dimension, index);
        if (std::none_of(closure.begin(), closure.end(), [&](int node) { return marked[nodes[node]]; })) continue;
        const Entity face{block, cell, index};
        const GlobalName name = sorted_name(global_corners(mesh, dimension, face));
        views[home_rank(name[0], mesh.communicator)].push_back({name, mesh.communicator.rank(), face,
                                                                find_holder(dimension, face),
                                                                find_holder(mesh.dimension, {block, cell, 0})});
      }
    }
  }
  return views;
}

/// From all the views of one face.
void credit_sides(std::span<const FaceView> views, Mail<CreditedSide>& sides) {
  const auto has_held_cell = [](const FaceView& view) { return view.cell_holder >= 0; };
  auto held = std::find_if(views.begin(), views.end(), [](const FaceView& view) { return view.face_holder >= 0; });
  if (held == views.end()) {
    if (std::count_if(views.begin(), views.end(), has_held_cell) != 1) return;
    held = std::find_if(views.begin(), views.end(), has_held_cell);
  }
  const HolderAddress holder{held->rank, held->face_holder >= 0 ? held->face_holder : held->cell_holder};
  for (const FaceView& view : views) sides[view.rank].push_back({view.face, holder});
}

}  // namespace

std::vector<HoldingSides> holding_sides(const Space& space, const std::vector<bool>& marked,
                                        const FindHolder& find_holder) {
  const Mesh& mesh = *space.mesh;
  std::vector<FaceView> views = deliver(mesh.communicator, marked_faces(space, marked, find_holder));
  std::stable_sort(views.begin(), views.end(), [](const FaceView& a, const FaceView& b) { return a.name < b.name; });
  Mail<CreditedSide> replies;
  for (auto first = views.begin(); first != views.end();) {
    const auto end = std::find_if(first, views.end(), [&](const FaceView& view) { return view.name != first->name; });
    credit_sides({first, end}, replies);
    first = end;
  }
  std::vector<CreditedSide> sides = deliver(mesh.communicator, std::move(replies));
  std::sort(sides.begin(), sides.end(), [](const CreditedSide& a, const CreditedSide& b) {
    return std::tie(a.face.block, a.face.index, a.face.cell) < std::tie(b.face.block, b.face.index, b.face.cell);
  });

  std::vector<HoldingSides> batches;
  for (const auto& [face, holder] : sides) {
    if (batches.empty() || batches.back().faces.block != face.block || batches.back().faces.index != face.index)
      batches.push_back({{{&mesh, face.block, mesh.dimension - 1, face.index}, {}}, {}});
    batches.back().faces.cells.push_back(face.cell);
    batches.back().holders.push_back(holder);
  }
  return batches;
}

}  // namespace lobatto
