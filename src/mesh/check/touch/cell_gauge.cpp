#include "mesh/check/touch/cell_gauge.h"

#include <algorithm>
#include <cmath>

#include "mesh/geometry/vectors.h"

namespace lobatto::touch {

CellGauge::CellGauge(const CellBlock& block)
    : shape_(block.shape),
      element_(&lagrange_element(block.shape, block.order)),
      weights_(lagrange_element(block.shape, 1).tabulate(element_->nodes()).values),
      at_centre_(block.shape, block.order, std::vector<Point>(1, reference_centre(block.shape))) {
  for (int vertex = 0; vertex < std::ssize(reference_cell(shape_).vertices); ++vertex)
    vertex_nodes_.push_back(element_->closure(0, vertex)[0]);
}

double CellGauge::width(std::span<const Point> nodes) const {
  // A height is the inverse of the gradient of a coordinate that runs from 0 on a face to 1 opposite it.
  const auto [x, y, z] = at_centre_.jacobian(nodes, 0).inverse();
  const Point slanted = is_tensor(shape_) || shape_ == Shape::pyramid
                            ? Point{}
                            : plus_scaled(plus_scaled(x, 1, y), shape_ == Shape::tetrahedron ? 1 : 0, z);
  double squared = 1 / std::max({dot(x, x), dot(y, y), dot(z, z), dot(slanted, slanted)});
  for (const SubEntity& edge : reference_cell(shape_).entities[1]) {
    const Point along = difference(nodes[node_of(edge.vertices[0])], nodes[node_of(edge.vertices[1])]);
    squared = std::min(squared, dot(along, along));
  }
  return std::sqrt(squared);
}

double CellGauge::sag(std::span<const Point> nodes, int dimension, int index) const {
  if (element_->degree() == 1) return 0;
  double squared = 0;
  for (const int node : element_->closure(dimension, index)) {
    Point off{};
    int vertex = 0;
    for (const double weight : weights_of(node))
      off = plus_scaled(off, weight, difference(nodes[node], nodes[node_of(vertex++)]));
    squared = std::max(squared, dot(off, off));
  }
  return std::sqrt(squared);
}

}  // namespace lobatto::touch
