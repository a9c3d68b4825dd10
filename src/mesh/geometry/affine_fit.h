#pragma once

#include <array>
#include <optional>
#include <span>

#include "mesh/geometry/geometry.h"

namespace lobatto {

/// Tells which cells of one shape and order are affine images of their reference cell. Most cells of a curved mesh are.
/// `nodes` is CellBlock::coordinates_of or entity_coordinates.
class AffineFit {
 public:
  AffineFit(Shape shape, int order);

  /// The cell's one Jacobian, if no node is further than tolerance() from where that puts it.
  std::optional<Jacobian> operator()(std::span<const Point> nodes) const;

  /// 1e-12 of the shortest edge at the first vertex; up to ten times that, if the coordinates' rounding calls for it.
  double tolerance(std::span<const Point> nodes) const;

 private:
  Jacobian first_edges(std::span<const Point> nodes) const;

  int dimension_;
  std::span<const Point> references_;  ///< [node]
  std::array<int, 3> axis_ends_{};     ///< the nodes at the ends of the reference axes
};

}  // namespace lobatto
