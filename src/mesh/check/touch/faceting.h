#pragma once

#include <array>

#include "mesh/check/touch/surface.h"

// Straight facets cut the corners of the curved surface that they approximate. So two parts that were meshed separately
// along such a surface have gaps far wider than a CAD tolerance.
namespace lobatto::touch {

/// The offset from a straight facet to the smooth surface through its corners and those of its neighbours. It is 0 on a
/// plane, beside a crease, and for a facet that is curved itself.
class Bulge {
 public:
  Bulge() = default;
  /// `facet` is one of this rank's.
  Bulge(const Facets& facets, const Facet& facet);

  /// No less than the length of any at().
  double bound() const { return bound_; }

  Point at(const Point& reference) const;

 private:
  Shape shape_ = Shape::point;
  std::array<Point, 4> edges_{};  ///< at the middle of each
  double bound_ = 0;
};

/// The number of corners of this rank's outer face at which another face meets it at a crease.
int corners_on_creases(const Facets& faces, const Facet& face);

/// Whether other outer faces face this one, at a sharp angle, at all its corners. Hanging nodes on a curved joint leave
/// such a thin void, whereas a real notch is open at one end. The face must be this rank's.
bool is_pinched(const Surface& surface, const Facet& face);

}  // namespace lobatto::touch
