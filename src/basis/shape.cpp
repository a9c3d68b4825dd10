#include "basis/shape.h"

#include <numeric>
#include <utility>

namespace lobatto {
namespace {

using VertexLists = std::vector<std::vector<int>>;

/// `edges` and `faces` leave out the cell itself.
ReferenceCell make_cell(Shape shape, std::vector<Point> vertices, const VertexLists& edges, const VertexLists& faces) {
  ReferenceCell cell{std::move(vertices), {}};
  std::vector<int> all(cell.vertices.size());
  std::iota(all.begin(), all.end(), 0);
  if (shape != Shape::point)
    for (const int vertex : all) cell.entities[0].push_back({Shape::point, {vertex}});
  for (const auto& edge : edges) cell.entities[1].push_back({Shape::line, edge});
  for (const auto& face : faces)
    cell.entities[2].push_back({face.size() == 3 ? Shape::triangle : Shape::quadrilateral, face});
  cell.entities[dimension_of(shape)].push_back({shape, all});
  return cell;
}

}  // namespace

const ReferenceCell& reference_cell(Shape shape) {
  static const std::array cells{
      make_cell(Shape::point, {{0, 0, 0}}, {}, {}),
      make_cell(Shape::line, {{0, 0, 0}, {1, 0, 0}}, {}, {}),
      make_cell(Shape::triangle, {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, {{0, 1}, {0, 2}, {1, 2}}, {}),
      make_cell(Shape::quadrilateral, {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0}}, {{0, 2}, {1, 3}, {0, 1}, {2, 3}},
                {}),
      make_cell(Shape::tetrahedron, {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
                {{0, 1}, {0, 2}, {0, 3}, {1, 2}, {1, 3}, {2, 3}}, {{0, 1, 2}, {0, 1, 3}, {0, 2, 3}, {1, 2, 3}}),
      make_cell(Shape::hexahedron,
                {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0}, {0, 0, 1}, {1, 0, 1}, {0, 1, 1}, {1, 1, 1}},
                {{0, 1}, {0, 2}, {0, 4}, {1, 3}, {1, 5}, {2, 3}, {2, 6}, {3, 7}, {4, 5}, {4, 6}, {5, 7}, {6, 7}},
                {{0, 2, 4, 6}, {1, 3, 5, 7}, {0, 1, 4, 5}, {2, 3, 6, 7}, {0, 1, 2, 3}, {4, 5, 6, 7}}),
      make_cell(Shape::prism, {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, 0, 1}, {0, 1, 1}},
                {{0, 1}, {0, 2}, {0, 3}, {1, 2}, {1, 4}, {2, 5}, {3, 4}, {3, 5}, {4, 5}},
                {{0, 1, 2}, {0, 1, 3, 4}, {0, 2, 3, 5}, {1, 2, 4, 5}, {3, 4, 5}}),
      make_cell(Shape::pyramid, {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0}, {0, 0, 1}},
                {{0, 1}, {0, 2}, {0, 4}, {1, 3}, {1, 4}, {2, 3}, {2, 4}, {3, 4}},
                {{0, 1, 2, 3}, {0, 1, 4}, {0, 2, 4}, {1, 3, 4}, {2, 3, 4}})};
  return cells[static_cast<int>(shape)];
}

Point point_in_cell(Shape shape, const SubEntity& entity, const Point& point) {
  const std::vector<Point>& corners = reference_cell(shape).vertices;
  const std::vector<Point>& own_corners = reference_cell(entity.shape).vertices;
  const Point& origin = corners[entity.vertices[0]];
  Point image = origin;
  for (std::size_t vertex = 1; vertex < own_corners.size(); ++vertex) {
    const Point& axis = own_corners[vertex];
    if (axis[0] + axis[1] + axis[2] != 1) continue;  // only the ends of the axes span the map
    const double along = axis[0] * point[0] + axis[1] * point[1] + axis[2] * point[2];
    for (int i = 0; i < 3; ++i) image[i] += along * (corners[entity.vertices[vertex]][i] - origin[i]);
  }
  return image;
}

int dimension_of(Shape shape) {
  static constexpr std::array dimensions{0, 1, 2, 2, 3, 3, 3, 3};
  return dimensions[static_cast<int>(shape)];
}

bool is_tensor(Shape shape) {
  return shape == Shape::line || shape == Shape::quadrilateral || shape == Shape::hexahedron;
}

std::string_view name_of(Shape shape) {
  static constexpr std::array names{"point", "line", "tri", "quad", "tet", "hex", "prism", "pyramid"};
  return names[static_cast<int>(shape)];
}

}  // namespace lobatto
