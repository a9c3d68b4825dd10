#include "mesh/adapt/halving/halving.h"

#include <algorithm>
#include <map>
#include <utility>

#include "basis/element.h"
#include "mesh/adapt/halving/closure.h"
#include "mesh/adapt/halving/lineage.h"
#include "mesh/geometry/vectors.h"
#include "mesh/refine/fine_vertices.h"
#include "mesh/topology/distributed_topology.h"

namespace lobatto::halving {
namespace {

int pattern_for(const CellBlock& block, int cell) {
  if (block.shape != Shape::tetrahedron) return 0;
  const Element& geometry = lagrange_element(block.shape, block.order);
  std::array<Point, 4> corners;
  for (int i = 0; i < 4; ++i) corners[i] = block.coordinates_of(cell)[geometry.closure(0, i)[0]];
  return best_tetrahedron_pattern(corners);
}

/// Cuts one rank's cells. Until the end, a new vertex is known by -1 less its index among this rank's new ones.
class Cutter {
 public:
  explicit Cutter(const Mesh& mesh) : mesh_(&mesh) {
    for (const CellBlock& block : mesh.blocks) add_block(block.shape, block.order);
    for (const CellBlock& block : mesh.blocks)
      if (block.shape == Shape::pyramid) add_block(Shape::tetrahedron, block.order);
    result_.lineage.resize(result_.blocks.size());
    halvings_.resize(result_.blocks.size());
    vertices_.resize(result_.blocks.size());
    for (int block = 0; block < std::ssize(mesh.blocks); ++block) add_placements(block);
  }

  void keep(const Entity& cell) {
    for (const std::int32_t vertex : mesh_->blocks[cell.block].vertices_of(cell.cell))
      vertices_[cell.block].push_back(mesh_->global_vertices[vertex]);
    add_cell(cell, first_placements_[cell.block], 0,
             mesh_->hanging ? Lineage::of(mesh_->hanging->lineage, cell.block, cell.cell) : Lineage());
  }

  void cut(const Entity& cell, int halvings_left) {
    const CellBlock& block = mesh_->blocks[cell.block];
    Lineage lineage{block.shape, static_cast<std::int16_t>(pattern_for(block, cell.cell))};
    std::ranges::transform(block.vertices_of(cell.cell), lineage.vertices.begin(),
                           [&](std::int32_t vertex) { return mesh_->global_vertices[vertex]; });
    const std::vector<ChildKind>& kinds = child_kinds(block.shape)[lineage.pattern];
    centre_ = 0;
    for (const ChildKind& kind : kinds) {
      const int placement =
          first_placements_[cell.block] + 1 + lineage.pattern * static_cast<int>(kinds.size()) + lineage.child;
      for (const Site& site : kind.vertex_sites)
        vertices_[result_.placements[placement].block].push_back(vertex_at(cell, site, lineage));
      add_cell(cell, placement, halvings_left, lineage);
      ++lineage.child;
    }
  }

  /// Collective.
  Subdivision finish(CellTable& halvings) && {
    const Communicator& communicator = mesh_->communicator;
    const std::vector<std::int64_t>& old = mesh_->global_vertices;
    const std::int64_t first = 1 + communicator.max(old.empty() ? std::int64_t{-1} : std::ranges::max(old));
    const std::vector<std::int64_t> numbers =
        number_new_vertices(communicator, first, new_count_, candidates_).global_numbers;
    NumberIndex local;
    for (std::size_t block = 0; block < vertices_.size(); ++block)
      for (const std::int64_t vertex : vertices_[block])
        result_.blocks[block].vertices.push_back(local.add(vertex < 0 ? numbers[-1 - vertex] : vertex));
    result_.global_vertices = local.numbers();
    halvings = std::move(halvings_);
    return std::move(result_);
  }

 private:
  int add_block(Shape shape, int order) {
    for (int index = 0; index < std::ssize(result_.blocks); ++index)
      if (result_.blocks[index].shape == shape && result_.blocks[index].order == order) return index;
    result_.blocks.push_back({shape, order});
    return static_cast<int>(result_.blocks.size()) - 1;
  }

  /// That of a cell that stays whole, and then those of each pattern's children.
  void add_placements(int index) {
    const CellBlock& block = mesh_->blocks[index];
    const std::vector<Point>& vertices = reference_cell(block.shape).vertices;
    first_placements_.push_back(static_cast<int>(result_.placements.size()));
    result_.placements.push_back({index, index, vertices});
    for (const std::vector<ChildKind>& pattern : child_kinds(block.shape))
      for (const ChildKind& kind : pattern) {
        ChildPlacement placement{index, add_block(kind.shape, block.order), {}};
        for (const auto& [a, b] : kind.vertices)
          placement.corners.push_back(plus_scaled(vertices[a], 0.5, difference(vertices[b], vertices[a])));
        result_.placements.push_back(std::move(placement));
      }
  }

  void add_cell(const Entity& parent, int placement, int halvings_left, const Lineage& lineage) {
    const int block = result_.placements[placement].block;
    result_.blocks[block].parents.push_back(parent.cell);
    result_.blocks[block].placements.push_back(placement);
    halvings_[block].push_back(halvings_left);
    lineage.append_to(result_.lineage[block]);
  }

  std::int64_t vertex_at(const Entity& cell, const Site& site, const Lineage& lineage) {
    if (site.dimension == 0) return lineage.vertices[site.index];
    if (site.dimension == mesh_->dimension) return centre_ < 0 ? centre_ : (centre_ = -++new_count_);
    const Entity entity{cell.block, cell.cell, site.index};
    if (const DividedEntity* divided = mesh_->hanging ? mesh_->hanging->find_divided(site.dimension, entity) : nullptr)
      return divided->middle;
    const auto [middle, is_new] = middles_.try_emplace(sorted(corners_of(*mesh_, site.dimension, entity)), new_count_);
    if (is_new && mesh_->communicator.size() > 1) {
      candidates_.vertices.push_back(new_count_);
      candidates_.names.push_back(sorted_name(global_corners(*mesh_, site.dimension, entity)));
    }
    if (is_new) ++new_count_;
    return -1 - middle->second;
  }

  const Mesh* mesh_;
  Subdivision result_;
  CellTable halvings_;
  std::vector<std::vector<std::int64_t>> vertices_;  ///< [fine block][cell][vertex], by global numbers
  std::vector<int> first_placements_;                ///< [coarse block]
  std::map<Corners, std::int32_t> middles_;          ///< the new ones
  SharingCandidates candidates_;
  std::int32_t new_count_ = 0;
  std::int64_t centre_ = 0;  ///< of the cell that is being cut, once it has one
};

}  // namespace

Subdivision halve(const Mesh& mesh, CellTable& halvings) {
  close_marks(mesh, halvings);
  Cutter cutter(mesh);
  mesh.communicator.together([&] {
    for (int block = 0; block < std::ssize(mesh.blocks); ++block)
      for (int cell = 0; cell < mesh.blocks[block].count; ++cell)
        halvings[block][cell] > 0 ? cutter.cut({block, cell}, halvings[block][cell] - 1) : cutter.keep({block, cell});
  });
  return std::move(cutter).finish(halvings);
}

}  // namespace lobatto::halving
