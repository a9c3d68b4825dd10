#include "mesh/refine/refinement_pattern.h"

#include <algorithm>
#include <stdexcept>

#include "mesh/geometry/geometry.h"

namespace lobatto {
namespace {

struct Outline {
  Shape shape;
  std::vector<Midpoint> vertices;
};

/// A diagonal joins the midpoints of the first two vertices and of the last two.
constexpr std::array<std::array<int, 4>, 3> diagonals{{{0, 2, 1, 3}, {0, 3, 1, 2}, {0, 1, 2, 3}}};

/// The children that are left once every vertex has a half-size copy of the parent.
std::vector<Outline> inner_children(Shape shape, int pattern) {
  constexpr Shape tet = Shape::tetrahedron;
  const auto [a, b, c, d] = diagonals[pattern];
  switch (shape) {
    case Shape::triangle: return {{shape, {{1, 2}, {0, 2}, {0, 1}}}};
    case Shape::tetrahedron:
      return {{tet, {{a, b}, {c, d}, {a, c}, {a, d}}},
              {tet, {{a, b}, {c, d}, {a, d}, {b, d}}},
              {tet, {{a, b}, {c, d}, {b, d}, {b, c}}},
              {tet, {{a, b}, {c, d}, {b, c}, {a, c}}}};
    case Shape::prism:
      return {{shape, {{1, 2}, {0, 2}, {0, 1}, {1, 5}, {0, 5}, {0, 4}}},
              {shape, {{1, 5}, {0, 5}, {0, 4}, {4, 5}, {3, 5}, {3, 4}}}};
    case Shape::pyramid:
      return {{shape, {{0, 4}, {2, 4}, {1, 4}, {3, 4}, {0, 3}}},
              {tet, {{0, 3}, {0, 1}, {0, 4}, {1, 4}}},
              {tet, {{0, 3}, {1, 3}, {1, 4}, {3, 4}}},
              {tet, {{0, 3}, {2, 3}, {3, 4}, {2, 4}}},
              {tet, {{0, 3}, {0, 2}, {2, 4}, {0, 4}}}};
    default: return {};
  }
}

std::vector<Outline> outlines(Shape shape, int pattern) {
  const int count = static_cast<int>(reference_cell(shape).vertices.size());
  std::vector<Outline> result(count, {shape, {}});
  for (int corner = 0; corner < count; ++corner)
    for (int vertex = 0; vertex < count; ++vertex) result[corner].vertices.push_back({corner, vertex});
  for (Outline& outline : inner_children(shape, pattern)) result.push_back(std::move(outline));
  return result;
}

Child make_child(Shape parent, int order, Outline outline) {
  std::vector<Point> corners;
  for (const Midpoint& vertex : outline.vertices) {
    const Point &a = reference_cell(parent).vertices[vertex[0]], &b = reference_cell(parent).vertices[vertex[1]];
    corners.push_back({(a[0] + b[0]) / 2, (a[1] + b[1]) / 2, (a[2] + b[2]) / 2});
  }
  std::vector<Point> points = lagrange_element(outline.shape, order).nodes();
  const GeometryMap into_parent(outline.shape, 1, points);
  if (outline.shape == Shape::tetrahedron && into_parent.jacobian(corners, 0).determinant() < 0) {
    std::swap(corners[2], corners[3]);
    std::swap(outline.vertices[2], outline.vertices[3]);
  }
  for (int point = 0; point < into_parent.size(); ++point) points[point] = into_parent.position(corners, point);
  std::vector<int> nodes(corners.size());
  std::transform(corners.begin(), corners.end(), nodes.begin(),
                 [&](const Point& corner) { return node_at(lagrange_element(parent, 2), corner); });
  const Element& geometry = lagrange_element(parent, order);
  return {outline.shape, std::move(outline.vertices), std::move(nodes),
          Interpolation(geometry.tabulate(points).values, geometry.size())};
}

/// The list for the parent's least entity that has both ends of each of the piece's midpoints.
std::vector<Piece>& pieces_around(RefinementPattern& pattern, Shape parent, const Child& child,
                                  const SubEntity& piece) {
  unsigned ends = 0;
  for (const int vertex : piece.vertices)
    for (const int end : child.vertices[vertex]) ends |= 1U << end;
  for (int dimension = 0; dimension < 4; ++dimension) {
    int index = 0;
    for (const SubEntity& entity : reference_cell(parent).entities[dimension]) {
      unsigned missing = ends;
      for (const int vertex : entity.vertices) missing &= ~(1U << vertex);
      if (missing == 0) return pattern.pieces[dimension][index];
      ++index;
    }
  }
  throw std::logic_error("a child lies outside its parent");
}

RefinementPattern make_pattern(Shape shape, int order, int variant) {
  RefinementPattern pattern;
  for (int dimension = 0; dimension < 4; ++dimension)
    pattern.pieces[dimension].resize(reference_cell(shape).entities[dimension].size());
  for (Outline& outline : outlines(shape, variant)) {
    const int number = static_cast<int>(pattern.children.size());
    const Child& child = pattern.children.emplace_back(make_child(shape, order, std::move(outline)));
    for (int dimension = 0; dimension < 4; ++dimension) {
      int index = 0;
      for (const SubEntity& piece : reference_cell(child.shape).entities[dimension])
        pieces_around(pattern, shape, child, piece).push_back({number, dimension, index++});
    }
  }
  return pattern;
}

}  // namespace

std::vector<RefinementPattern> refinement_patterns(Shape shape, int order) {
  std::vector<RefinementPattern> patterns(shape == Shape::tetrahedron ? diagonals.size() : 1);
  for (int variant = 0; variant < static_cast<int>(patterns.size()); ++variant)
    patterns[variant] = make_pattern(shape, order, variant);
  return patterns;
}

int best_tetrahedron_pattern(std::span<const Point, 4> vertices) {
  const auto squared_length = [&](int from, int to) {
    const Point edge = difference(vertices[to], vertices[from]);
    return dot(edge, edge);
  };
  int best = 0;
  double best_score = 0;
  for (int pattern = 0; pattern < 3; ++pattern) {
    const auto [a, b, c, d] = diagonals[pattern];
    // The children have one volume, and the worst one's squared edges sum to a constant less a quarter of this.
    const double ab = squared_length(a, b), cd = squared_length(c, d);
    const double score = 2 * (ab + cd) + std::min(ab, cd);
    if (score <= (1 + 1e-9) * best_score) continue;  // round-off must not settle a tie
    best = pattern;
    best_score = score;
  }
  return best;
}

}  // namespace lobatto
