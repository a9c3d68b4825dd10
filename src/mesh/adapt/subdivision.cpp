#include "mesh/adapt/subdivision.h"

#include <oneapi/tbb/parallel_sort.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "base/buckets.h"
#include "mesh/adapt/child_values.h"
#include "mesh/geometry/geometry.h"
#include "mesh/refine/refine.h"
#include "mesh/topology/periodic.h"

namespace lobatto {
namespace {

/// A bit for each vertex of a parent.
using VertexBits = unsigned;

VertexBits bits_of(const SubEntity& entity) {
  VertexBits bits = 0;
  for (const int vertex : entity.vertices) bits |= 1U << vertex;
  return bits;
}

/// A child's vertex as a weighted mean of its parent's.
struct ChildCorner {
  std::array<double, 8> weights{};
  VertexBits support = 0;
};

std::vector<ChildCorner> child_corners(Shape parent, const ChildPlacement& placement) {
  const Element& element = lagrange_element(parent, 1);
  const std::vector<double> values = element.tabulate(placement.corners).values;
  std::vector<ChildCorner> corners(placement.corners.size());
  auto value = values.begin();
  for (ChildCorner& corner : corners)
    for (int vertex = 0; vertex < element.size(); ++vertex) {
      corner.weights[vertex] = std::ldexp(std::round(std::ldexp(*value++, 40)), -40);  // without the round-off
      if (corner.weights[vertex] != 0) corner.support |= 1U << vertex;
    }
  return corners;
}

/// Hands the groups and periodic entities of coarse cells down to their children.
class Inheritance {
 public:
  Inheritance(const Mesh& coarse, const Subdivision& subdivision, const Mesh& fine)
      : coarse_(&coarse), subdivision_(&subdivision), fine_(&fine), corners_(subdivision.placements.size()) {
    for_each_index(std::ssize(corners_), 256, [&](std::int64_t i) {
      const ChildPlacement& placement = subdivision.placements[i];
      corners_[i] = child_corners(coarse.blocks[placement.parent_block].shape, placement);
    });
    for (const CellBlock& block : coarse.blocks) first_parents_.push_back(first_parents_.back() + block.count);
    for (const ChildBlock& block : subdivision.blocks)
      children_.push_back(sort_into_buckets(
          first_parents_.back(), static_cast<int>(block.parents.size()), [&](int cell, const auto& put) {
            put(first_parents_[subdivision.placements[block.placements[cell]].parent_block] + block.parents[cell]);
          }));
  }

  Group fine_group(const Group& coarse) const {
    Group fine = coarse.without_members();
    if (coarse.origin.holds_middles) fine.dimension = 0;  // they have become vertices
    fine.origin.holds_middles = false;
    fine.members = collected<Entity>(std::ssize(coarse.members), 2048, [&](std::int64_t i, std::vector<Entity>& list) {
      add_members(coarse, coarse.members[i], list);
    });
    if (!std::ranges::is_sorted(fine.members)) tbb::parallel_sort(fine.members.begin(), fine.members.end());
    return fine;
  }

  void add_periodic(const PeriodicEntity& coarse, std::vector<PeriodicEntity>& list) const {
    const SubEntity& whole = sub_entity(*coarse_, coarse.dimension, coarse.entity);
    for (int dimension = 0; dimension <= coarse.dimension; ++dimension)
      for_each_piece(coarse.entity, bits_of(whole), dimension, [&](const Entity& piece, VertexBits support) {
        if (lies_on_border(coarse, support)) return;  // the border has entries of its own
        PeriodicEntity& fine = list.emplace_back(PeriodicEntity{dimension, piece});
        std::size_t corner = 0;
        for (const int vertex : sub_entity(*fine_, dimension, piece).vertices) {
          std::array<double, 4> weights{};
          for (std::size_t i = 0; i < whole.vertices.size(); ++i)
            weights[i] = corners_of_child(piece)[vertex].weights[whole.vertices[i]];
          fine.aliases[corner++] = alias_between(coarse.aliases, weights);
        }
      });
  }

 private:
  const std::vector<ChildCorner>& corners_of_child(const Entity& child) const {
    return corners_[subdivision_->blocks[child.block].placements[child.cell]];
  }

  /// Calls visit(piece, support) for the children's entities of a dimension that lie between some of the parent's
  /// vertices, once for each child that has them.
  template <class Visit>
  void for_each_piece(const Entity& parent, VertexBits within, int dimension, const Visit& visit) const {
    for (int block = 0; block < std::ssize(children_); ++block) {
      const std::vector<SubEntity>& entities = reference_cell(fine_->blocks[block].shape).entities[dimension];
      for (const int cell : children_[block][first_parents_[parent.block] + parent.cell]) {
        const std::vector<ChildCorner>& corners = corners_of_child({block, cell});
        for (int index = 0; index < std::ssize(entities); ++index) {
          VertexBits support = 0;
          for (const int vertex : entities[index].vertices) support |= corners[vertex].support;
          if ((support & ~within) == 0) visit(Entity{block, cell, index}, support);
        }
      }
    }
  }

  bool lies_on_border(const PeriodicEntity& coarse, VertexBits support) const {
    if (coarse.dimension == 0) return false;
    return std::ranges::any_of(
        reference_cell(coarse_->blocks[coarse.entity.block].shape).entities[coarse.dimension - 1],
        [&](const SubEntity& side) { return (support & ~bits_of(side)) == 0; });
  }

  bool is_middle(const Entity& vertex, VertexBits of) const {
    const ChildCorner& corner = corners_of_child(vertex)[vertex.index];
    return corner.support == of && std::ranges::max(corner.weights) * std::popcount(of) == 1;
  }

  void add_members(const Group& group, const Entity& member, std::vector<Entity>& list) const {
    const VertexBits within = bits_of(sub_entity(*coarse_, group.dimension, member));
    const bool holds_middles = group.origin.holds_middles;
    const int dimension = holds_middles ? 0 : group.dimension;
    const std::ptrdiff_t first = std::ssize(list);
    for_each_piece(member, within, dimension, [&](const Entity& piece, VertexBits) {
      if (!holds_middles || is_middle(piece, within)) list.push_back(piece);
    });
    if (!holds_middles && dimension >= fine_->dimension - 1) return;
    // Several children may share a vertex or an edge.
    const auto name = [&](const Entity& piece) { return sorted(corners_of(*fine_, dimension, piece)); };
    std::stable_sort(list.begin() + first, list.end(), [&](auto& a, auto& b) { return name(a) < name(b); });
    list.erase(std::unique(list.begin() + first, list.end(), [&](auto& a, auto& b) { return name(a) == name(b); }),
               list.end());
  }

  const Mesh* coarse_;
  const Subdivision* subdivision_;
  const Mesh* fine_;
  std::vector<std::vector<ChildCorner>> corners_;  ///< [placement][child's vertex]
  std::vector<int> first_parents_{0};              ///< [coarse block]: among the cells of all blocks
  std::vector<Buckets> children_;                  ///< [fine block][parent among those]
};

CellBlock block_of_children(const Mesh& coarse, const Subdivision& subdivision, int index) {
  const ChildBlock& children = subdivision.blocks[index];
  const auto parents_of = [&](std::int64_t cell) -> const CellBlock& {
    return coarse.blocks[subdivision.placements[children.placements[cell]].parent_block];
  };
  CellBlock block;
  block.shape = children.shape;
  block.order = children.order;
  block.count = static_cast<int>(children.parents.size());
  block.vertices = children.vertices;
  block.coordinates = coordinates_of_children(coarse, subdivision, index);
  block.source_ids = tabulated<std::int64_t>(
      block.count, 1 << 14, [&](std::int64_t cell) { return parents_of(cell).source_ids[children.parents[cell]]; });
  block.source_lines = tabulated<int>(
      block.count, 1 << 14, [&](std::int64_t cell) { return parents_of(cell).source_lines[children.parents[cell]]; });
  return block;
}

}  // namespace

Mesh mesh_of_children(const Mesh& coarse, const Subdivision& subdivision) {
  Mesh fine = without_cells(coarse);
  fine.global_vertices = subdivision.global_vertices;
  for (int block = 0; block < std::ssize(subdivision.blocks); ++block)
    fine.blocks.push_back(block_of_children(coarse, subdivision, block));
  const Inheritance inheritance(coarse, subdivision, fine);
  for (const Group& group : coarse.groups) fine.groups.push_back(inheritance.fine_group(group));
  for (const PeriodicEntity& periodic : coarse.periodic) inheritance.add_periodic(periodic, fine.periodic);
  return fine;
}

}  // namespace lobatto
