#include "operators/cell_set.h"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "basis/element.h"

namespace lobatto {
namespace {

void count_partition_boundary(CellSet& set) {
  set.partition_boundary_count =
      static_cast<int>(std::lower_bound(set.cells.begin(), set.cells.end(), set.cell_block().partition_boundary_count) -
                       set.cells.begin());
}

/// Picks each member's entries from a table [cell][node of the cell's element of this degree].
template <class T>
std::vector<T> pick(const CellSet& set, int degree, const std::vector<T>& table) {
  const Element& element = lagrange_element(set.cell_block().shape, degree);
  std::vector<T> picked;
  picked.reserve(set.cells.size() * lagrange_element(set.shape, degree).size());
  for (int member = 0; member < set.size(); ++member) {
    const T* row = &table[static_cast<std::size_t>(set.cells[member]) * element.size()];
    if (!set.is_faces()) {
      picked.insert(picked.end(), row, row + element.size());
      continue;
    }
    for (const int node : element.closure(dimension_of(set.shape), set.faces[member])) picked.push_back(row[node]);
  }
  return picked;
}

}  // namespace

CellSet select_cells(const Mesh& mesh, int block, const std::function<bool(int cell)>& wanted) {
  CellSet set{&mesh, block, mesh.blocks[block].shape, {}, {}};
  for (int cell = 0; cell < mesh.blocks[block].count; ++cell)
    if (!wanted || wanted(cell)) set.cells.push_back(cell);
  count_partition_boundary(set);
  return set;
}

std::vector<CellSet> face_sets(const Mesh& mesh, std::span<const Entity> faces) {
  return entity_sets(mesh, mesh.dimension - 1, faces);
}

std::vector<CellSet> entity_sets(const Mesh& mesh, int dimension, std::span<const Entity> faces) {
  std::vector<Entity> sorted(faces.begin(), faces.end());
  std::sort(sorted.begin(), sorted.end(),
            [](const Entity& a, const Entity& b) { return std::tie(a.cell, a.index) < std::tie(b.cell, b.index); });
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

std::vector<std::int32_t> member_nodes(const CellSet& set, const Space& space) {
  return pick(set, space.degree, space.cell_nodes[set.block]);
}

std::vector<Point> member_coordinates(const CellSet& set) {
  return pick(set, set.cell_block().order, set.cell_block().coordinates);
}

const Point& member_origin(const CellSet& set, int member) {
  const CellBlock& block = set.cell_block();
  const std::span<const Point> nodes = block.coordinates_of(set.cells[member]);
  if (!set.is_faces()) return nodes[0];
  return nodes[lagrange_element(block.shape, block.order).closure(dimension_of(set.shape), set.faces[member])[0]];
}

}  // namespace lobatto
