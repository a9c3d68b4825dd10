#pragma once

#include "mesh/geometry/cell_map.h"

namespace lobatto {

/// A point of a reference cell, and how far its image is from a target.
struct Approach {
  Point reference{};
  double distance = 0;
};

/// Inverts a cell's map by Gauss-Newton steps that never leave the cell, where the map may fold.
class NearestPoint {
 public:
  /// `target` is an offset from the first node of the map's selected cell.
  NearestPoint(const CellMap& map, const Point& target) : map_(map), shape_(map.element().shape()), target_(target) {}

  /// Reaches a target that is in the cell, unless the cell is much bent. It soon gives up on others.
  Approach quickly() const;
  /// The nearest point, wherever the target is; or any within `enough`.
  Approach thoroughly(double enough) const;

 private:
  struct Linearisation {
    Point miss{};  ///< from the image to the target
    Jacobian jacobian{};
  };

  Linearisation linearise(const SubEntity& entity, const Point& at) const;
  Approach descend(const SubEntity& entity, Point at) const;
  bool is_local_minimum(const Approach& approach) const;

  const CellMap& map_;
  Shape shape_;
  Point target_;
};

}  // namespace lobatto
