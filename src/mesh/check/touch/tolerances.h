#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "mesh/geometry/vectors.h"

namespace lobatto::touch {

/// The distances that count as touching, for cells whose least width is `width`. No tolerance depends on the mesh's
/// units, and none exceeds a quarter of the width, so the two sides of a thin wall never touch.
class Tolerances {
 public:
  /// Faces across a hairline gap are parallel to this many radians. At a wider angle they form an intended wedge.
  static constexpr double parallel = 1e-3;

  /// `box` is around the whole mesh.
  explicit Tolerances(const BoundingBox& box)
      : extent_(length_of(difference(box.upper, box.lower))),
        rounding_(8 * std::numeric_limits<double>::epsilon() * (length_of(box.lower) + extent_)) {}

  /// Covers the rounding of coordinates in a file.
  double contact(double width) const { return std::min(1e-4 * width + rounding_, width / 4); }

  /// The widest gap that may come from a CAD tolerance, which we call a hairline. Such a gap does not shrink with the
  /// cells, so the limit depends on the size of the whole mesh too.
  double hairline(double width) const {
    return std::clamp(std::max(2e-3 * std::sqrt(width * extent_), 1e-4 * extent_), contact(width), width / 4);
  }

 private:
  double extent_;
  double rounding_;
};

}  // namespace lobatto::touch
