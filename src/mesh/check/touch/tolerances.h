#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "mesh/geometry/vectors.h"

namespace lobatto::touch {

/// How near is touching, for cells of some least `width`. No tolerance depends on the mesh's units, and none reaches
/// through a cell, so that the two sides of a thin wall do not touch.
class Tolerances {
 public:
  /// Faces across a hairline gap are parallel to this many radians. At a wider angle they form a wedge, which is meant.
  static constexpr double parallel = 1e-3;

  /// `box` is around the whole mesh.
  explicit Tolerances(const BoundingBox& box)
      : extent_(length_of(difference(box.upper, box.lower))),
        rounding_(8 * std::numeric_limits<double>::epsilon() * (length_of(box.lower) + extent_)) {}

  /// Covers the rounding of coordinates in a file.
  double contact(double width) const { return std::min(1e-4 * width + rounding_, width / 4); }

  /// The widest gap that may be a CAD tolerance. Such a gap stays as it is when the cells shrink, so this follows the
  /// size of the mesh as well as theirs.
  double hairline(double width) const {
    return std::clamp(std::max(2e-3 * std::sqrt(width * extent_), 1e-4 * extent_), contact(width), width / 4);
  }

 private:
  double extent_;
  double rounding_;
};

}  // namespace lobatto::touch
