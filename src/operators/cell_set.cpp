#include "operators/cell_set.h"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "base/large_vector.h"
#include "basis/element.h"

namespace lobatto {
namespace {

void count_partition_boundary(CellSet& set) {
  set.partition_boundary_count =
      static_cast<int>(std::lower_bound(set.cells.begin(), set.cells.end(), set.cell_block().partition_boundary_count) -
                       set.cells.begin());
}

}  // namespace

CellSet select_cells(const Mesh& mesh, int block, const std::function<bool(int cell)>& wanted) {
  CellSet set{&mesh, block, mesh.blocks[block].shape, {}, {}};
  if (wanted) {
    set.cells = indices_where(mesh.blocks[block].count, wanted);
  } else {
    set.cells.resize(mesh.blocks[block].count);
    std::iota(set.cells.begin(), set.cells.end(), 0);
  }
  count_partition_boundary(set);
  return set;
}

std::vector<CellSet> face_sets(const Mesh& mesh, std::span<const Entity> faces) {
  return entity_sets(mesh, mesh.dimension - 1, faces);
}

std::vector<CellSet> entity_sets(const Mesh& mesh, int dimension, std::span<const Entity> faces) {
  std::vector<Entity> sorted(faces.begin(), faces.end());
  if (!std::is_sorted(sorted.begin(), sorted.end())) std::sort(sorted.begin(), sorted.end());
  std::vector<CellSet> sets;
  for (int block = 0; block < std::ssize(mesh.blocks); ++block) {
    const auto& sides = reference_cell(mesh.blocks[block].shape).entities[dimension];
    for (const Shape shape : {Shape::point, Shape::line, Shape::triangle, Shape::quadrilateral}) {
      if (dimension_of(shape) != dimension) continue;
      CellSet set{&mesh, block, shape, {}, {}};
      for (const Entity& face : sorted) {
        if (face.block != block || sides[face.index].shape != shape) continue;
        set.cells.push_back(face.cell);
        set.faces.push_back(face.index);
      }
      count_partition_boundary(set);
      if (mesh.communicator.any(set.size() > 0)) sets.push_back(std::move(set));
    }
  }
  return sets;
}

const std::vector<int>& member_closure(const CellSet& set, int degree, int member) {
  return lagrange_element(set.cell_block().shape, degree)
      .closure(dimension_of(set.shape), set.is_faces() ? set.faces[member] : 0);
}

std::vector<std::int32_t> member_nodes(const CellSet& set, const Space& space) {
  const std::int64_t row_size = lagrange_element(set.cell_block().shape, space.degree).size();
  const std::int64_t width = lagrange_element(set.shape, space.degree).size();
  std::vector<std::int32_t> nodes = unfilled_vector<std::int32_t>(width * set.size());
  for_each_index(set.size(), 1024, [&](std::int64_t member) {
    const std::int32_t* row = &space.cell_nodes[set.block][set.cells[member] * row_size];
    std::int32_t* next = &nodes[member * width];
    for (const int node : member_closure(set, space.degree, static_cast<int>(member))) *next++ = row[node];
  });
  return nodes;
}

const Point& member_origin(const CellSet& set, int member) {
  const CellBlock& block = set.cell_block();
  const std::span<const Point> nodes = block.coordinates_of(set.cells[member]);
  if (!set.is_faces()) return nodes[0];
  return nodes[lagrange_element(block.shape, block.order).closure(dimension_of(set.shape), set.faces[member])[0]];
}

}  // namespace lobatto
