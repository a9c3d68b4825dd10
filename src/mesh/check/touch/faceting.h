#pragma once

#include <array>

#include "mesh/check/touch/surface.h"

// Straight facets fall short of the curved surface that they stand for. So where two parts were meshed apart along such
// a surface, they gape by far more than a hairline.
namespace lobatto::touch {

/// The way from a straight facet to the smooth surface through its corners and its neighbours'. It is 0 on a plane,
/// beside a crease, and for a facet that is curved itself.
class Bulge {
 public:
  /// `facet` is one of this rank's.
  Bulge(const Facets& facets, const Facet& facet);

  /// No less than the length of any at().
  double bound() const { return bound_; }

  Point at(const Point& reference) const;

 private:
  Shape shape_;
  std::array<Point, 4> edges_{};  ///< at the middle of each
  double bound_ = 0;
};

/// At how many corners of one of this rank's outer faces another turns sharply from it.
int corners_on_creases(const Facets& faces, const Facet& face);

/// Whether other outer faces close on this one of this rank's, at a sharp angle, at every corner. Hanging nodes on a
/// curved joint leave such a sliver of a void. A notch is open at one end.
bool is_pinched(const Surface& surface, const Facet& face);

}  // namespace lobatto::touch
