#include "basis/nodes.h"

#include <numeric>

#include "basis/quadrature.h"

namespace lobatto {
namespace {

/// Isaac's recursive nodes on simplices: a node is a weighted mean of one node on each facet, down to the
/// Gauss-Lobatto points on the edges. They are symmetric, and on a facet they are the facet's own.
class SimplexNodes {
 public:
  explicit SimplexNodes(int degree) : degree_(degree), lobatto_(degree + 1) {
    for (int n = 1; n <= degree; ++n) lobatto_[n] = gauss_lobatto(n + 1).points;
  }

  /// The node in the place of the lattice point (i, j, k) / degree. Those of the triangle have k = 0.
  Point operator()(int i, int j, int k) const {
    const Barycentric place = barycentric({i, j, k, degree_ - i - j - k});
    return {place[0], place[1], place[2]};
  }

 private:
  using Barycentric = std::array<double, 4>;

  Barycentric barycentric(const std::array<int, 4>& index) const {
    const int total = std::accumulate(index.begin(), index.end(), 0);
    Barycentric mean{};
    double weights = 0;
    for (int vertex = 0; vertex < 4; ++vertex) {
      if (index[vertex] == 0) continue;  // the node lies in the facet opposite
      if (index[vertex] == total) {
        mean[vertex] = 1;
        return mean;
      }
      std::array<int, 4> on_facet = index;
      on_facet[vertex] = 0;
      const Barycentric place = barycentric(on_facet);
      const double weight = lobatto_[total][total - index[vertex]][0];
      for (int i = 0; i < 4; ++i) mean[i] += weight * place[i];
      weights += weight;
    }
    for (double& coordinate : mean) coordinate /= weights;
    return mean;
  }

  int degree_;
  std::vector<std::vector<Point>> lobatto_;  // by degree
};

std::vector<Point> simplex_nodes(int dimension, int degree) {
  const SimplexNodes node(degree);
  std::vector<Point> nodes;
  for (int k = 0; k <= (dimension == 3 ? degree : 0); ++k)
    for (int j = 0; j <= degree - k; ++j)
      for (int i = 0; i <= degree - k - j; ++i) nodes.push_back(node(i, j, k));
  return nodes;
}

/// Each layer is the transfinite blend of its four sides, which are rows of the triangle's nodes.
std::vector<Point> pyramid_nodes(int degree) {
  const SimplexNodes triangle(degree);
  std::vector<Point> nodes;
  for (int k = 0; k < degree; ++k) {
    const double corner_height = triangle(0, k, 0)[1];
    for (int j = 0; j <= degree - k; ++j) {
      const Point b = triangle(j, k, 0);
      for (int i = 0; i <= degree - k; ++i) {
        const Point a = triangle(i, k, 0);
        const double z = a[1] + b[1] - corner_height;
        nodes.push_back({a[0] * (1 - z) / (1 - a[1]), b[0] * (1 - z) / (1 - b[1]), z});
      }
    }
  }
  nodes.push_back({0, 0, 1});
  return nodes;
}

std::vector<Point> extruded_nodes(Shape base, int degree) {
  const std::vector<Point> layer = lagrange_nodes(base, degree);
  std::vector<Point> nodes;
  for (const Point& level : gauss_lobatto(degree + 1).points)
    for (const Point& node : layer) nodes.emplace_back(node)[dimension_of(base)] = level[0];
  return nodes;
}

}  // namespace

std::vector<Point> lagrange_nodes(Shape shape, int degree) {
  switch (shape) {
    case Shape::point: break;
    case Shape::line: return extruded_nodes(Shape::point, degree);
    case Shape::quadrilateral: return extruded_nodes(Shape::line, degree);
    case Shape::hexahedron: return extruded_nodes(Shape::quadrilateral, degree);
    case Shape::prism: return extruded_nodes(Shape::triangle, degree);
    case Shape::triangle:
    case Shape::tetrahedron: return simplex_nodes(dimension_of(shape), degree);
    case Shape::pyramid: return pyramid_nodes(degree);
  }
  return {Point{}};
}

}  // namespace lobatto
