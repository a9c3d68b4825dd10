#pragma once

#include <span>
#include <vector>

#include "mesh/geometry/geometry.h"

namespace lobatto::touch {

/// A weight below this is a 0 with rounding errors.
constexpr double least_weight = 1e-10;

/// Measures the cells of one block. `nodes` is CellBlock::coordinates_of.
class CellGauge {
 public:
  explicit CellGauge(const CellBlock& block);

  int node_of(int vertex) const { return vertex_nodes_[vertex]; }

  /// [vertex]: the weights with which the vertices of a straight cell give this node.
  std::span<const double> weights_of(int node) const {
    return std::span(weights_).subspan(node * vertex_nodes_.size(), vertex_nodes_.size());
  }

  /// The least of the cell's heights and edges.
  double width(std::span<const Point> nodes) const;

  /// The furthest that a node of a face, edge or vertex lies from its place in a straight cell.
  double sag(std::span<const Point> nodes, int dimension, int index) const;

 private:
  Shape shape_;
  const Element* element_;
  std::vector<int> vertex_nodes_;
  std::vector<double> weights_;  ///< [node][vertex]
  GeometryMap at_centre_;
};

}  // namespace lobatto::touch
