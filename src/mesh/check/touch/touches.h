#pragma once

#include <vector>

#include "mesh/check/touch/surface.h"

namespace lobatto::touch {

/// This rank's share of the points where parts touch, or nearly, without sharing nodes. Each is listed on one rank, and
/// the total does not depend on the partition.
struct Touches {
  std::vector<Point> at_vertices;
  std::vector<Point> on_facets;        ///< one point for each facet that touches
  std::vector<std::int64_t> vertices;  ///< those of both kinds, some perhaps several times
};

/// A gap up to `known_gap` wide counts as a hairline, however small the cells are. The local vertices that
/// `is_settled` marks, and the facets that have one, do not count. Collective.
Touches find_touches(const Surface& surface, double known_gap = 0, const std::vector<bool>& is_settled = {});

}  // namespace lobatto::touch
