#pragma once

#include <string_view>

#include "mesh/mesh.h"

namespace lobatto {

/// What some cells need of the rank that holds them. The counts are doubles, so that no request overflows them.
struct Footprint {
  double cells = 0;
  double cell_vertices = 0;
  double bytes = 0;

  void add(Shape shape, int order, double count);

  /// Throws if the cells would overflow one rank's 32-bit indices, or its machine's whole memory.
  void require_room(const Place& place, std::string_view remedy) const;
};

}  // namespace lobatto
