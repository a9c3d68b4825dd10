#include "mesh/gmsh/cells.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "mesh/footprint.h"
#include "mesh/geometry.h"

namespace lobatto::gmsh {
namespace {

/// Puts two zeros after each of 21 bits.
std::uint64_t spread(std::uint64_t bits) {
  bits = (bits | bits << 32) & 0x001F00000000FFFF;
  bits = (bits | bits << 16) & 0x001F0000FF0000FF;
  bits = (bits | bits << 8) & 0x100F00F00F00F00F;
  bits = (bits | bits << 4) & 0x10C30C30C30C30C3;
  return (bits | bits << 2) & 0x1249249249249249;
}

double longest_side(const BoundingBox& box) {
  const Point sides = difference(box.upper, box.lower);
  return std::max({sides[0], sides[1], sides[2]});
}

int dimension_of_cells(const Contents& contents) {
  int dimension = 0;
  for (const Elements& elements : contents.elements)
    if (elements.size() > 0) dimension = std::max(dimension, elements.dimension());
  if (dimension == 0)
    throw input_error({contents.file}, "the mesh has no cells",
                      "Mesh the geometry (gmsh -3), and put its cells in a physical group so that Gmsh saves them.");
  return dimension;
}

class CellMaker {
 public:
  CellMaker(const Contents& contents, double scale) : contents_(&contents) {
    cells_.mesh.source = {contents.file};
    cells_.mesh.dimension = dimension_of_cells(contents);
    cells_.vertex_of_node.assign(contents.points.size(), -1);
    cells_.of_element.resize(contents.elements.size());
    std::map<std::pair<Shape, int>, std::vector<int>> lists_of_block;
    Footprint footprint;
    for (int list = 0; list < static_cast<int>(contents.elements.size()); ++list) {
      const Elements& elements = contents.elements[list];
      if (elements.dimension() != cells_.mesh.dimension || elements.size() == 0) continue;
      lists_of_block[{elements.kind.shape, elements.kind.order}].push_back(list);
      cells_.of_element[list].resize(elements.size());
      footprint.add(elements.kind.shape, elements.kind.order, elements.size());
    }
    footprint.require_room({contents.file},
                           "Save a coarser mesh, and use mesh.refine, which works after partitioning.");
    find_extent();
    std::fill_n(factors_.begin(), cells_.mesh.space_dimension, scale);
    for (const auto& block : lists_of_block) add_block(block.second);
  }

  Cells take() { return std::move(cells_); }

 private:
  struct Source {
    std::uint64_t key;
    int list;
    int element;
  };

  /// Unused nodes and stray elements must not give a flat mesh a third dimension.
  void find_extent() {
    std::vector<bool> used(contents_->points.size());
    for (const Elements& elements : contents_->elements)
      if (elements.dimension() == cells_.mesh.dimension)
        for (const std::int64_t node : elements.nodes) used[node] = true;
    std::vector<Point> points;
    for (std::size_t node = 0; node < used.size(); ++node)
      if (used[node]) points.push_back(contents_->points[node]);
    box_ = bounding_box(points);
    const auto is_constant = [&](int axis) {
      return box_.upper[axis] - box_.lower[axis] <= 1e-12 * longest_side(box_) + 1e-15 * std::abs(box_.lower[axis]);
    };
    int& space = cells_.mesh.space_dimension;
    for (space = 3; space > cells_.mesh.dimension && is_constant(space - 1);) --space;
  }

  /// The Morton code of the middle of the vertices' bounds, which does not depend on their order.
  std::uint64_t key_of(const Elements& elements, int element) const {
    std::array<Point, 8> vertices;
    const std::size_t count = elements.kind.vertices.size();
    for (std::size_t i = 0; i < count; ++i) vertices[i] = contents_->points[elements.nodes_of(element)[i]];
    const BoundingBox bounds = bounding_box(std::span(vertices).first(count));
    const double side = std::max(longest_side(box_), 1e-200);
    std::uint64_t key = 0;
    for (int axis = 0; axis < 3; ++axis) {
      const double fraction = ((bounds.lower[axis] + bounds.upper[axis]) / 2 - box_.lower[axis]) / side;
      key |= spread(static_cast<std::uint64_t>(fraction * ((1 << 21) - 1))) << axis;
    }
    return key;
  }

  /// Descending, then -1.
  std::array<std::int64_t, 8> vertex_set(const Source& source) const {
    const Elements& elements = contents_->elements[source.list];
    std::array<std::int64_t, 8> nodes;
    nodes.fill(-1);
    std::copy_n(elements.nodes_of(source.element), elements.kind.vertices.size(), nodes.begin());
    std::sort(nodes.begin(), nodes.end(), std::greater<>());
    return nodes;
  }

  /// Version 2 repeats an element for each of its groups. The repeats end up next to each other.
  std::vector<Source> in_curve_order(const std::vector<int>& lists) const {
    std::vector<Source> sources;
    for (const int list : lists)
      for (int element = 0; element < contents_->elements[list].size(); ++element)
        sources.push_back({key_of(contents_->elements[list], element), list, element});
    std::sort(sources.begin(), sources.end(), [&](const Source& a, const Source& b) {
      if (a.key != b.key) return a.key < b.key;
      return std::tuple(vertex_set(a), a.list, a.element) < std::tuple(vertex_set(b), b.list, b.element);
    });
    return sources;
  }

  void add_block(const std::vector<int>& lists) {
    const std::vector<Source> sources = in_curve_order(lists);
    const int index = static_cast<int>(cells_.mesh.blocks.size());
    CellBlock& block = cells_.mesh.blocks.emplace_back();
    const ElementKind& kind = contents_->elements[lists[0]].kind;
    block.shape = kind.shape;
    block.order = kind.order;
    block.coordinates.reserve(sources.size() * lagrange_element(block.shape, block.order).size());
    std::map<int, Interpolation> conversions;
    for (const int list : lists) conversions.emplace(list, to_lagrange_nodes(contents_->elements[list].kind));
    const Source* last = nullptr;
    for (const Source& source : sources) {
      if (!last || last->key != source.key || vertex_set(*last) != vertex_set(source)) {
        add_vertices(block, source);
        add_coordinates(block, source, conversions.at(source.list));
        ++block.count;
      }
      cells_.of_element[source.list][source.element] = {index, block.count - 1, 0};
      last = &source;
    }
  }

  void add_vertices(CellBlock& block, const Source& source) {
    const Elements& elements = contents_->elements[source.list];
    block.source_ids.push_back(elements.numbers[source.element]);
    block.source_lines.push_back(elements.lines[source.element]);
    const std::int64_t* nodes = elements.nodes_of(source.element);
    std::vector<std::int64_t>& global_vertices = cells_.mesh.global_vertices;
    for (const int corner : elements.kind.vertices) {
      if (std::find(nodes, nodes + corner, nodes[corner]) != nodes + corner)
        throw input_error({contents_->file, block.source_lines.back()},
                          fmt::format("element {} is degenerate: it has node {} twice", block.source_ids.back(),
                                      contents_->node_numbers[nodes[corner]]),
                          "Write a collapsed cell as the triangle, tetrahedron, prism or pyramid that it is.");
      std::int32_t& vertex = cells_.vertex_of_node[nodes[corner]];
      if (vertex < 0) {
        vertex = static_cast<std::int32_t>(global_vertices.size());
        global_vertices.push_back(vertex);
      }
      block.vertices.push_back(vertex);
    }
  }

  void add_coordinates(CellBlock& block, const Source& source, const Interpolation& conversion) {
    const Elements& elements = contents_->elements[source.list];
    given_.resize(elements.kind.nodes.size());
    const std::int64_t* nodes = elements.nodes_of(source.element);
    for (std::size_t node = 0; node < given_.size(); ++node)
      for (int axis = 0; axis < 3; ++axis) given_[node][axis] = factors_[axis] * contents_->points[nodes[node]][axis];
    const std::size_t first = block.coordinates.size();
    block.coordinates.resize(first + conversion.size());
    conversion.apply(given_, &block.coordinates[first]);
  }

  const Contents* contents_;
  Cells cells_;
  BoundingBox box_{};
  Point factors_{};  ///< the scale, and 0 for coordinates beyond the space's dimension
  std::vector<Point> given_;
};

}  // namespace

Cells make_cells(const Contents& contents, double scale) { return CellMaker(contents, scale).take(); }

}  // namespace lobatto::gmsh
