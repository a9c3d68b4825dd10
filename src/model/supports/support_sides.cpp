#include "model/supports/support_sides.h"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "base/exchange.h"
#include "mesh/hanging.h"
#include "mesh/topology/distributed_topology.h"

namespace lobatto {
namespace {

/// A face as seen from one of its cells.
struct FaceView {
  GlobalName name;  ///< sorted
  int rank = 0;
  Entity face;
  int face_support = -1;
  int cell_support = -1;
};

struct CreditedSide {
  Entity face;
  SupportAddress support;
};

/// The views of the faces that have a marked node. All views of one face are addressed to the same rank.
Mail<FaceView> marked_faces(const Space& space, const std::vector<bool>& marked, const FindSupport& find_support) {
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
        if (is_unmatched(mesh, face)) continue;  // it is in no group, and bounds none
        const GlobalName name = sorted_name(global_corners(mesh, dimension, face));
        views[home_rank(name[0], mesh.communicator)].push_back({name, mesh.communicator.rank(), face,
                                                                find_support(dimension, face),
                                                                find_support(mesh.dimension, {block, cell, 0})});
      }
    }
  }
  return views;
}

/// Assigns all the views of one face to its support, if it has one.
void credit_sides(std::span<const FaceView> views, Mail<CreditedSide>& sides) {
  const auto has_constrained_cell = [](const FaceView& view) { return view.cell_support >= 0; };
  auto constrained =
      std::find_if(views.begin(), views.end(), [](const FaceView& view) { return view.face_support >= 0; });
  if (constrained == views.end()) {
    if (std::count_if(views.begin(), views.end(), has_constrained_cell) != 1) return;
    constrained = std::find_if(views.begin(), views.end(), has_constrained_cell);
  }
  const SupportAddress support{constrained->rank,
                               constrained->face_support >= 0 ? constrained->face_support : constrained->cell_support};
  for (const FaceView& view : views) sides[view.rank].push_back({view.face, support});
}

}  // namespace

std::vector<SupportSides> support_sides(const Space& space, const std::vector<bool>& marked,
                                        const FindSupport& find_support) {
  const Mesh& mesh = *space.mesh;
  std::vector<FaceView> views = deliver(mesh.communicator, marked_faces(space, marked, find_support));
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

  std::vector<SupportSides> batches;
  for (const auto& [face, support] : sides) {
    if (batches.empty() || batches.back().faces.block != face.block || batches.back().faces.index != face.index)
      batches.push_back({{{&mesh, face.block, mesh.dimension - 1, face.index}, {}}, {}});
    batches.back().faces.cells.push_back(face.cell);
    batches.back().supports.push_back(support);
  }
  return batches;
}

}  // namespace lobatto
