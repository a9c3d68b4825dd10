#include "io/vtk/cell_layout.h"

#include <algorithm>
#include <array>
#include <map>
#include <stdexcept>

namespace lobatto::vtk {
namespace {

/// A point of a reference cell, times the order.
using Site = std::array<int, 3>;
using Sites = std::vector<Site>;
using CornerLists = std::vector<std::vector<int>>;

/// From `site`, `count` lattice steps in the direction of the edge from `from` to `to`, which has `order` of them.
Site moved(Site site, const Site& from, const Site& to, int order, int count = 1) {
  for (int i = 0; i < 3; ++i) site[i] += (to[i] - from[i]) / order * count;
  return site;
}

/// Appends the sites strictly inside an edge, face or cell. `span` is its first corner and the ends of its axes; the
/// first axis runs fastest. If `triangular`, the first two axes are sides of a triangle.
void append_rows(Sites& sites, const Sites& corners, const std::vector<int>& span, int order, bool triangular = false) {
  const auto end = [&](std::size_t axis) { return axis < span.size() ? order : 2; };
  const Site origin = corners[span[0]];
  for (int c = 1; c < end(3); ++c)
    for (int b = 1; b < end(2); ++b)
      for (int a = 1; a < (triangular ? order - b : order); ++a) {
        const std::array steps{a, b, c};
        Site site = origin;
        for (std::size_t axis = 1; axis < span.size(); ++axis)
          site = moved(site, origin, corners[span[axis]], order, steps[axis - 1]);
        sites.push_back(site);
      }
}

void append_parts(Sites& sites, const Sites& corners, const CornerLists& spans, int order, bool triangular = false) {
  for (const std::vector<int>& span : spans) append_rows(sites, corners, span, order, triangular);
}

void append_simplex(Sites& sites, const Sites& corners, int order);

/// The sites strictly inside a triangle or tetrahedron form a smaller one.
void append_inner_simplex(Sites& sites, const Sites& corners, int order) {
  Sites inner = corners;
  for (std::size_t a = 0; a < corners.size(); ++a)
    for (const Site& other : corners) inner[a] = moved(inner[a], corners[a], other, order);
  append_simplex(sites, inner, order - static_cast<int>(corners.size()));
}

void append_simplex(Sites& sites, const Sites& corners, int order) {
  if (order == 0) sites.push_back(corners[0]);
  if (order <= 0) return;
  sites.insert(sites.end(), corners.begin(), corners.end());
  append_parts(sites, corners, {{0, 1}, {1, 2}, {2, 0}}, order);
  if (corners.size() == 4) {
    append_parts(sites, corners, {{0, 3}, {1, 3}, {2, 3}}, order);
    for (const auto& [a, b, c] : Sites{{0, 1, 3}, {2, 3, 1}, {0, 3, 2}, {0, 2, 1}})
      append_inner_simplex(sites, {corners[a], corners[b], corners[c]}, order);
  }
  append_inner_simplex(sites, corners, order);
}

Sites tensor_sites(int dimension, int n) {
  Sites corners{{0, 0, 0}, {n, 0, 0}, {n, n, 0}, {0, n, 0}, {0, 0, n}, {n, 0, n}, {n, n, n}, {0, n, n}};
  corners.resize(1 << dimension);
  Sites sites = corners;
  append_parts(sites, corners, {{0, 1}}, n);
  if (dimension > 1) append_parts(sites, corners, {{1, 2}, {3, 2}, {0, 3}}, n);
  if (dimension == 2) append_parts(sites, corners, {{0, 1, 3}}, n);
  if (dimension == 3) {
    // Before file version 2.2 the last two edges were the other way round.
    append_parts(sites, corners, {{4, 5}, {5, 6}, {7, 6}, {4, 7}, {0, 4}, {1, 5}, {2, 6}, {3, 7}}, n);
    append_parts(sites, corners, {{0, 3, 4}, {1, 2, 5}, {0, 1, 4}, {3, 2, 7}, {0, 1, 3}, {4, 5, 7}, {0, 1, 3, 4}}, n);
  }
  return sites;
}

Sites simplex_sites(int dimension, int n) {
  Sites corners{{0, 0, 0}, {n, 0, 0}, {0, n, 0}, {0, 0, n}}, sites;
  corners.resize(dimension + 1);
  append_simplex(sites, corners, n);
  return sites;
}

Sites prism_sites(int n) {
  const Sites corners{{0, 0, 0}, {n, 0, 0}, {0, n, 0}, {0, 0, n}, {n, 0, n}, {0, n, n}};
  Sites sites = corners;
  append_parts(sites, corners, {{0, 1}, {1, 2}, {2, 0}, {3, 4}, {4, 5}, {5, 3}, {0, 3}, {1, 4}, {2, 5}}, n);
  append_parts(sites, corners, {{0, 1, 2}, {3, 4, 5}}, n, true);
  append_parts(sites, corners, {{0, 1, 3}, {1, 2, 4}, {2, 0, 5}}, n);
  append_parts(sites, corners, {{0, 1, 2, 3}}, n, true);
  return sites;
}

Sites sites_in_vtk_order(Shape shape, int order) {
  if (shape == Shape::prism) return prism_sites(order);
  if (shape == Shape::triangle || shape == Shape::tetrahedron) return simplex_sites(dimension_of(shape), order);
  return tensor_sites(dimension_of(shape), order);
}

std::uint8_t type_of(Shape shape) {
  switch (shape) {
    case Shape::line: return 68;
    case Shape::triangle: return 69;
    case Shape::quadrilateral: return 70;
    case Shape::tetrahedron: return 71;
    case Shape::hexahedron:
    case Shape::pyramid: return 72;
    case Shape::prism: return 73;
    case Shape::point: break;
  }
  throw std::logic_error("a point is no cell");
}

/// The order of an element's nodes.
struct XFastest {
  bool operator()(const Site& a, const Site& b) const {
    return std::lexicographical_compare(a.rbegin(), a.rend(), b.rbegin(), b.rend());
  }
};

/// The pyramid's node for a site of the hexahedron that stands for it. Only those on its base and edges have one.
int pyramid_node(const Site& site, int order) {
  const auto [i, j, k] = site;
  if (k > 0 && (i % order != 0 || j % order != 0)) return -1;
  int below = 0;
  for (int layer = 0; layer < k; ++layer) below += (order - layer + 1) * (order - layer + 1);
  const int side = order - k;
  return below + j * side / order * (side + 1) + i * side / order;
}

}  // namespace

CellLayout cell_layout(Shape shape, int order) {
  const bool collapsed = shape == Shape::pyramid;
  Sites sites = sites_in_vtk_order(shape, order);
  std::map<Site, int, XFastest> numbers;
  for (Site& site : sites) {
    if (collapsed && site[2] == order) site = {0, 0, order};
    numbers[site] = 0;
  }

  CellLayout layout;
  layout.type = type_of(shape);
  const double n = order;
  for (auto& [site, number] : numbers) {
    number = static_cast<int>(layout.points.size());
    const double width = collapsed ? 1 - site[2] / n : 1;
    layout.points.push_back({site[0] / n * width, site[1] / n * width, site[2] / n});
    layout.nodes.push_back(collapsed ? pyramid_node(site, order) : number);
  }
  for (const Site& site : sites) layout.connectivity.push_back(numbers[site]);
  return layout;
}

}  // namespace lobatto::vtk
