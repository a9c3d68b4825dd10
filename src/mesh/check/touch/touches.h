#pragma once

#include <vector>

#include "mesh/check/touch/surface.h"

namespace lobatto::touch {

/// This rank's share of the places where parts touch, or nearly, without sharing nodes. Each is on one rank, and the
/// whole does not depend on the partition.
struct Touches {
  std::vector<Point> at_vertices;
  std::vector<Point> on_facets;        ///< one for each
  std::vector<std::int64_t> vertices;  ///< those of both kinds, some perhaps several times
};

/// A gap up to `known_gap` wide counts as a hairline, however small the cells are. Collective.
Touches find_touches(const Surface& surface, double known_gap = 0);

}  // namespace lobatto::touch
