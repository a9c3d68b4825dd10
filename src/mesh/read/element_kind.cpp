#include "mesh/read/element_kind.h"

#include <algorithm>

#include "basis/dense.h"
#include "mesh/geometry/geometry.h"

namespace lobatto::gmsh {
namespace {

/// A shape in Gmsh's numbering.
struct Layout {
  Shape shape;
  std::vector<int> types;  ///< of the complete elements, from order 1 up
  int serendipity_type;
  std::vector<int> vertices;  ///< [Gmsh's vertex]: ours. It is its own inverse.
  std::vector<std::array<int, 2>> edges;
  std::vector<std::vector<int>> faces;
  int shrinkage;  ///< the inner nodes are those of this shape at an order lower by so much
};

const std::vector<Layout>& layouts() {
  // clang-format off
  static const std::vector<Layout> all{
      {Shape::point, {15}, 0, {0}, {}, {}, 0},
      {Shape::line, {1, 8, 26, 27, 28, 62, 63, 64}, 0, {0, 1}, {{0, 1}}, {}, 0},
      {Shape::triangle, {2, 9, 21, 23, 25, 42, 43, 44}, 0, {0, 1, 2}, {{0, 1}, {1, 2}, {2, 0}}, {}, 3},
      {Shape::quadrilateral, {3, 10, 36, 37, 38, 47, 48, 49}, 16, {0, 1, 3, 2}, {{0, 1}, {1, 2}, {2, 3}, {3, 0}}, {}, 2},
      {Shape::tetrahedron, {4, 11, 29, 30, 31, 71, 72, 73}, 0, {0, 1, 2, 3},
       {{0, 1}, {1, 2}, {2, 0}, {3, 0}, {3, 2}, {3, 1}},
       {{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {3, 1, 2}}, 4},
      {Shape::hexahedron, {5, 12, 92, 93, 94, 95, 96, 97}, 17, {0, 1, 3, 2, 4, 5, 7, 6},
       {{0, 1}, {0, 3}, {0, 4}, {1, 2}, {1, 5}, {2, 3}, {2, 6}, {3, 7}, {4, 5}, {4, 7}, {5, 6}, {6, 7}},
       {{0, 3, 2, 1}, {0, 1, 5, 4}, {0, 4, 7, 3}, {1, 2, 6, 5}, {2, 3, 7, 6}, {4, 5, 6, 7}}, 2},
      {Shape::prism, {6, 13, 90, 91, 106, 107, 108, 109}, 18, {0, 1, 2, 3, 4, 5},
       {{0, 1}, {0, 2}, {0, 3}, {1, 2}, {1, 4}, {2, 5}, {3, 4}, {3, 5}, {4, 5}},
       {{0, 2, 1}, {3, 4, 5}, {0, 1, 4, 3}, {0, 3, 5, 2}, {1, 2, 5, 4}}, 0},
      {Shape::pyramid, {7, 14, 118, 119, 120, 121, 122, 123}, 19, {0, 1, 3, 2, 4},
       {{0, 1}, {0, 3}, {0, 4}, {1, 2}, {1, 4}, {2, 3}, {2, 4}, {3, 4}},
       {{0, 1, 4}, {3, 0, 4}, {1, 2, 4}, {2, 3, 4}, {0, 3, 2, 1}}, 3}};
  // clang-format on
  return all;
}

const Layout& layout_of(Shape shape) {
  return *std::find_if(layouts().begin(), layouts().end(), [&](const Layout& layout) { return layout.shape == shape; });
}

std::vector<Point> lattice(Shape shape, int order);

/// The nodes strictly inside a shape.
std::vector<Point> inner_lattice(Shape shape, int order) {
  std::vector<Point> nodes;
  if (shape == Shape::prism) {
    for (const Point& base : inner_lattice(Shape::triangle, order))
      for (const Point& height : lattice(Shape::line, order - 2)) nodes.push_back({base[0], base[1], height[0] + 1});
  } else if (dimension_of(shape) > 1) {
    nodes = lattice(shape, order - layout_of(shape).shrinkage);
    for (Point& node : nodes)
      for (int axis = 0; axis < dimension_of(shape); ++axis) ++node[axis];
  }
  return nodes;
}

/// An element's equispaced nodes in Gmsh's order, in our reference cell stretched until they are whole numbers: the
/// vertices, then the nodes inside each edge, each face, and the cell.
std::vector<Point> lattice(Shape shape, int order) {
  if (order <= 0) return std::vector<Point>(order == 0 ? 1 : 0);
  const Layout& layout = layout_of(shape);
  std::vector<Point> nodes;
  // From one vertex, so many steps towards a second and a third.
  const auto add = [&](int from, int second, int third, const Point& steps) {
    const auto at = [&](int vertex, int axis) { return reference_cell(shape).vertices[layout.vertices[vertex]][axis]; };
    Point& node = nodes.emplace_back();
    for (int axis = 0; axis < 3; ++axis)
      node[axis] =
          (order - steps[0] - steps[1]) * at(from, axis) + steps[0] * at(second, axis) + steps[1] * at(third, axis);
  };
  for (int vertex = 0; vertex < static_cast<int>(layout.vertices.size()); ++vertex) add(vertex, vertex, vertex, {});
  for (const auto& edge : layout.edges)
    for (int step = 1; step < order; ++step) add(edge[0], edge[1], edge[1], {1.0 * step});
  for (const std::vector<int>& face : layout.faces)
    for (const Point& steps : inner_lattice(face.size() == 3 ? Shape::triangle : Shape::quadrilateral, order))
      add(face[0], face[1], face.back(), steps);
  const std::vector<Point> inner = inner_lattice(shape, order);
  nodes.insert(nodes.end(), inner.begin(), inner.end());
  return nodes;
}

/// The serendipity space is part of the complete one. At the centre of a quadrilateral or hexahedron its functions are
/// -1/4 for each vertex, and for each edge 1/2 or 1/4.
std::vector<double> serendipity_weights(const ElementKind& kind, const Element& element) {
  const std::size_t given = kind.nodes.size();
  std::vector<double> weights(element.size() * given);
  for (std::size_t node = 0; node < given; ++node) weights[node_at(element, kind.nodes[node]) * given + node] = 1;
  for (int dimension = 2; dimension <= dimension_of(kind.shape); ++dimension) {
    int index = 0;
    for (const SubEntity& entity : reference_cell(kind.shape).entities[dimension]) {
      const std::vector<int>& closure = element.closure(dimension, index++);
      if (!is_tensor(entity.shape)) continue;
      const int centre = closure[closure.size() / 2];
      for (std::size_t node = 0; node < given; ++node)
        if (std::find(closure.begin(), closure.end(), node_at(element, kind.nodes[node])) != closure.end())
          weights[centre * given + node] = node < kind.vertices.size() ? -0.25 : dimension == 2 ? 0.5 : 0.25;
    }
  }
  return weights;
}

std::vector<double> complete_weights(const ElementKind& kind, const Element& element) {
  const std::vector<double> values = element.tabulate(kind.nodes).values;
  std::vector<dense::Row> rows;
  for (auto row = values.begin(); row != values.end(); row += element.size())
    rows.emplace_back(row, row + element.size());
  std::vector<double> weights;
  for (const dense::Row& row : dense::inverse(std::move(rows))) weights.insert(weights.end(), row.begin(), row.end());
  return weights;
}

}  // namespace

std::optional<ElementKind> element_kind(int type) {
  for (const Layout& layout : layouts()) {
    const auto listed = std::find(layout.types.begin(), layout.types.end(), type);
    const bool serendipity = type != 0 && type == layout.serendipity_type;
    if (listed == layout.types.end() && !serendipity) continue;
    const int order = serendipity ? 2 : static_cast<int>(listed - layout.types.begin()) + 1;
    std::vector<Point> nodes = lattice(layout.shape, order);
    if (serendipity) nodes.resize(layout.vertices.size() + layout.edges.size());
    for (Point& node : nodes)
      for (double& coordinate : node) coordinate /= order;
    return ElementKind{type, layout.shape, order, serendipity, std::move(nodes), layout.vertices};
  }
  return std::nullopt;
}

Interpolation to_lagrange_nodes(const ElementKind& kind) {
  const Element& element = lagrange_element(kind.shape, kind.order);
  return {kind.serendipity ? serendipity_weights(kind, element) : complete_weights(kind, element),
          static_cast<int>(kind.nodes.size())};
}

}  // namespace lobatto::gmsh
