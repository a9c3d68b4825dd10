// Loads and supports on points or curves, and jumps of fixed values. The energy around any of them is unbounded.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "estimate/singular/corners.h"

namespace lobatto {

struct Concentration {
  SingularCause cause{};
  Point at{};
  Point load{};  ///< a force, or a source in the first entry; 0 for a support
};

/// This rank's share of the loads and supports that act on points, or on curves in 3D. A curve has one at each end of
/// each edge, and one where it comes closest to `near`. Collective.
std::vector<Concentration> concentrated_conditions(const Conditions& conditions, const std::optional<Point>& near);

/// A share of the places where the fixed values jump by 1% of their range or more. With `outlet`, only those that lie
/// between a face of these groups and a face of others. Collective.
std::vector<Concentration> jumps_of_fixed_values(const Conditions& conditions,
                                                 std::span<const Group* const> outlet = {});

}  // namespace lobatto
