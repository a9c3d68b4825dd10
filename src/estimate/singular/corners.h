// What theory says of a vertex of a 2D mesh, or an edge of a 3D one.
#pragma once

#include <optional>

#include "estimate/singular/conditions.h"
#include "estimate/singular/neighbourhood.h"

namespace lobatto {

/// Why a solution is unbounded somewhere.
enum class SingularCause {
  inner_corner,
  crack,
  rim_of_support,
  unlike_materials,
  rim_of_contact,
  rim_of_load,
  rim_of_pressure,  ///< the stress is bounded there, but has no single value
  jump_of_fixed_value,
  point_load,
  line_load,
  point_support,
  line_support
};

struct Corner {
  SingularCause cause{};
  /// The gradient may grow as r^(exponent - 1). If this is 1, it grows as log r, and only along `direction`.
  double exponent = 1;
  Point direction{};
  /// The part of the given flux that no smooth solution can meet. It is 0 or NaN where the case does not tell its size.
  double clash = 0;
  bool yields = false;  ///< some material there does
};

/// From the angles, materials and conditions around the spot; none if they keep the gradient continuous. `cells` are
/// this rank's at the spot. Collective.
std::optional<Corner> corner_at(const Spot& spot, std::span<const TouchingCell> cells, const Conditions& conditions);

}  // namespace lobatto
