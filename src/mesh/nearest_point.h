#pragma once

#include <span>
#include <vector>

#include "basis/element.h"
#include "mesh/geometry.h"

namespace lobatto {

/// A point of a reference cell, and how far its image is from a target.
struct Approach {
  Point reference{};
  double distance = 0;
};

/// Inverts one cell's map by Gauss-Newton steps that never leave the cell, where the map may fold.
class NearestPoint {
 public:
  /// `nodes` are the cell's, for the element of its geometry.
  NearestPoint(const Element& element, std::span<const Point> nodes, const Point& target);

  /// Comes within `enough` of a target that is in the cell, unless the cell is much bent.
  Approach quickly(double enough) const;
  /// Starts from every node and searches each face, edge and vertex, to find the nearest point wherever the target is.
  Approach thoroughly(double enough) const;

 private:
  struct Linearisation {
    Point miss{};  ///< from the image to the target
    Jacobian jacobian{};
  };

  Linearisation linearise(const SubEntity& entity, const Point& at) const;
  Approach descend(const SubEntity& entity, Point at) const;
  Approach descend_from_node(std::size_t node) const;

  const Element& element_;
  const SubEntity& whole_;
  std::vector<Point> nodes_;  ///< relative to the target
};

}  // namespace lobatto
