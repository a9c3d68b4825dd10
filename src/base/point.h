#pragma once

#include <array>

namespace lobatto {

/// A place in space or in a reference cell. Coordinates beyond its dimension are 0.
using Point = std::array<double, 3>;

}  // namespace lobatto
