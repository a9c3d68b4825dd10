#include "mesh/refine/refine.h"

#include <oneapi/tbb/parallel_sort.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "base/large_vector.h"
#include "base/phase.h"
#include "mesh/footprint.h"
#include "mesh/geometry/geometry.h"
#include "mesh/refine/fine_vertices.h"
#include "mesh/refine/refinement_pattern.h"
#include "mesh/topology/periodic.h"

namespace lobatto {
namespace {

void require_room(const Mesh& mesh, int times, const Place& place) {
  Footprint footprint;
  for (const CellBlock& block : mesh.blocks) {
    double all = block.count, pyramids = block.shape == Shape::pyramid ? all : 0;
    for (int level = 0; level < times; ++level) {
      all = all * (1 << mesh.dimension) + 2 * pyramids;
      pyramids *= 6;
    }
    footprint.add(block.shape, block.order, pyramids);
    footprint.add(block.shape == Shape::pyramid ? Shape::tetrahedron : block.shape, block.order, all - pyramids);
  }
  footprint.require_room(place, "Refine fewer times, or use more ranks and nodes.");
}

/// Refines one rank's cells once.
class Refiner {
 public:
  Refiner(const Mesh& coarse, const FineVertices& vertices)
      : coarse_(&coarse), vertices_(&vertices), fine_(without_cells(coarse)) {
    fine_.global_vertices = vertices.global_numbers;
    for (const CellBlock& block : coarse.blocks) add_family(block);
    place_children();
    for (int block = 0; block < static_cast<int>(families_.size()); ++block)
      for_each_index(coarse.blocks[block].count, 512, [&](std::int64_t cell) {
        write_children({block, static_cast<int>(cell)});
      });
    for (const Group& group : coarse.groups) add_group(group);
    for (const PeriodicEntity& periodic : coarse.periodic) add_periodic(periodic);
  }

  Mesh take() { return std::move(fine_); }

 private:
  /// What becomes of one coarse block.
  struct Family {
    std::vector<RefinementPattern> patterns;
    std::vector<std::uint8_t> pattern_of_cell;
    std::vector<int> blocks;  ///< [child]
    std::vector<int> cells;   ///< [coarse cell][child]
    std::size_t nodes = 0;    ///< of the element of degree 2
  };

  const RefinementPattern& pattern_of(const Entity& parent) const {
    const Family& family = families_[parent.block];
    return family.patterns[family.pattern_of_cell[parent.cell]];
  }

  const std::int32_t* nodes_of(const Entity& parent) const {
    return &vertices_->of_cells[parent.block][parent.cell * families_[parent.block].nodes];
  }

  Entity entity_of(const Entity& parent, const Piece& piece) const {
    const Family& family = families_[parent.block];
    return {family.blocks[piece.child], family.cells[parent.cell * family.blocks.size() + piece.child], piece.index};
  }

  int fine_block(Shape shape, int order) {
    for (int block = 0; block < static_cast<int>(fine_.blocks.size()); ++block)
      if (fine_.blocks[block].shape == shape && fine_.blocks[block].order == order) return block;
    CellBlock& block = fine_.blocks.emplace_back();
    block.shape = shape;
    block.order = order;
    return static_cast<int>(fine_.blocks.size()) - 1;
  }

  void add_family(const CellBlock& block) {
    Family& family = families_.emplace_back();
    family.patterns = refinement_patterns(block.shape, block.order);
    family.nodes = lagrange_element(block.shape, 2).size();
    for (const Child& child : family.patterns[0].children)
      family.blocks.push_back(fine_block(child.shape, block.order));
    family.cells.assign(family.blocks.size() * block.count, -1);
    family.pattern_of_cell.resize(block.count);
    if (block.shape != Shape::tetrahedron) return;
    const Element& geometry = lagrange_element(block.shape, block.order);
    for_each_index(block.count, 4096, [&](std::int64_t cell) {
      const std::span<const Point> nodes = block.coordinates_of(static_cast<int>(cell));
      std::array<Point, 4> corners;
      for (int i = 0; i < 4; ++i) corners[i] = nodes[geometry.closure(0, i)[0]];
      family.pattern_of_cell[cell] = static_cast<std::uint8_t>(best_tetrahedron_pattern(corners));
    });
  }

  std::vector<bool> partition_boundary_vertices() const {
    std::vector<bool> on_partition_boundary = vertices_->is_shared;
    for (const PeriodicEntity& periodic : coarse_->periodic) {
      const Entity& parent = periodic.entity;
      const Element& element = lagrange_element(coarse_->blocks[parent.block].shape, 2);
      for (const int node : element.closure(periodic.dimension, parent.index))
        on_partition_boundary[nodes_of(parent)[node]] = true;
    }
    return on_partition_boundary;
  }

  /// Children on the partition boundary come first; otherwise children follow their parents' order.
  void place_children() {
    const std::vector<bool> on_partition_boundary = partition_boundary_vertices();
    for (int block = 0; block < static_cast<int>(families_.size()); ++block) {
      Family& family = families_[block];
      for (int cell = 0; cell < coarse_->blocks[block].partition_boundary_count; ++cell) {
        const std::int32_t* nodes = nodes_of({block, cell});
        for (std::size_t child = 0; child < family.blocks.size(); ++child) {
          const std::vector<int>& own = pattern_of({block, cell}).children[child].nodes;
          if (std::any_of(own.begin(), own.end(), [&](int node) { return on_partition_boundary[nodes[node]]; }))
            family.cells[cell * family.blocks.size() + child] = fine_.blocks[family.blocks[child]].count++;
        }
      }
    }
    for (CellBlock& block : fine_.blocks) block.partition_boundary_count = block.count;
    for (Family& family : families_)
      for (auto cell = family.cells.begin(); cell != family.cells.end();)
        for (const int block : family.blocks) {
          if (*cell < 0) *cell = fine_.blocks[block].count++;
          ++cell;
        }
    for (CellBlock& block : fine_.blocks) {
      block.vertices = unfilled_vector<std::int32_t>(reference_cell(block.shape).vertices.size() * block.count);
      block.coordinates =
          unfilled_vector<Point>(lagrange_element(block.shape, block.order).nodes().size() * block.count);
      block.source_ids = unfilled_vector<std::int64_t>(block.count);
      block.source_lines = unfilled_vector<int>(block.count);
    }
  }

  void write_children(const Entity& parent) {
    const CellBlock& from = coarse_->blocks[parent.block];
    const std::int32_t* nodes = nodes_of(parent);
    const auto coordinates = from.coordinates_of(parent.cell);
    int number = 0;
    for (const Child& child : pattern_of(parent).children) {
      const Entity entity = entity_of(parent, {number++});
      CellBlock& to = fine_.blocks[entity.block];
      const std::size_t cell = entity.cell;
      std::transform(child.nodes.begin(), child.nodes.end(), &to.vertices[cell * child.nodes.size()],
                     [&](int node) { return nodes[node]; });
      child.geometry.apply(coordinates, &to.coordinates[cell * child.geometry.size()]);
      to.source_ids[cell] = from.source_ids[parent.cell];
      to.source_lines[cell] = from.source_lines[parent.cell];
    }
  }

  void add_group(const Group& coarse) {
    Group& fine = fine_.groups.emplace_back(coarse.without_members());
    if (coarse.origin.holds_middles) fine.dimension = 0;  // they become vertices
    fine.origin.holds_middles = false;
    fine.members = collected<Entity>(std::ssize(coarse.members), 4096, [&](std::int64_t i, std::vector<Entity>& list) {
      const Entity& parent = coarse.members[i];
      for (const Piece& piece : pattern_of(parent).pieces[coarse.dimension][parent.index])
        if (piece.dimension == fine.dimension) list.push_back(entity_of(parent, piece));
    });
    tbb::parallel_sort(fine.members.begin(), fine.members.end());
  }

  void add_periodic(const PeriodicEntity& coarse) {
    const std::vector<int>& corners = sub_entity(*coarse_, coarse.dimension, coarse.entity).vertices;
    const RefinementPattern& pattern = pattern_of(coarse.entity);
    for (const Piece& piece : pattern.pieces[coarse.dimension][coarse.entity.index]) {
      PeriodicEntity fine{piece.dimension, entity_of(coarse.entity, piece)};
      std::size_t corner = 0;
      for (const int vertex : sub_entity(fine_, piece.dimension, fine.entity).vertices) {
        std::array<double, 4> weights{};
        for (const int end : pattern.children[piece.child].vertices[vertex])
          weights.at(std::ranges::find(corners, end) - corners.begin()) += 0.5;
        // The centre of a quadrilateral is named by either diagonal.
        if (corners.size() == 4 && (weights[0] * weights[3] > 0 || weights[1] * weights[2] > 0)) weights.fill(0.25);
        fine.aliases[corner++] = alias_between(coarse.aliases, weights);
      }
      fine_.periodic.push_back(fine);
    }
  }

  const Mesh* coarse_;
  const FineVertices* vertices_;
  std::vector<Family> families_;
  Mesh fine_;
};

}  // namespace

Mesh without_cells(const Mesh& mesh) {
  Mesh empty;
  empty.communicator = mesh.communicator;
  empty.source = mesh.source;
  empty.dimension = mesh.dimension;
  empty.space_dimension = mesh.space_dimension;
  empty.is_axisymmetric = mesh.is_axisymmetric;
  empty.facets = mesh.facets;
  return empty;
}

Mesh refine(Mesh mesh, int times, const Place& place) {
  if (times == 0) return mesh;
  if (mesh.hanging) throw std::logic_error("uniform refinement needs a conforming mesh");
  const Phase phase("MeshRefine");
  const Communicator communicator = mesh.communicator;
  communicator.together([&] { require_room(mesh, times, place); });
  for (int level = 0; level < times; ++level) {
    const FineVertices vertices = number_fine_vertices(mesh);
    communicator.together([&] { mesh = Refiner(mesh, vertices).take(); });
  }
  return mesh;
}

}  // namespace lobatto
