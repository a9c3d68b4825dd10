#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "mesh/read/abaqus/abaqus_model.h"

namespace lobatto::foreign {

/// A rigid motion.
struct Placement {
  Point origin{};
  std::array<Point, 3> axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

  Point operator()(const Point& at) const;

  /// Follows it with a turn, in radians, about the line through `pivot` along the unit vector `axis`.
  void turn(const Point& pivot, const Point& axis, double angle);
};

/// A copy of a part in an assembly.
struct AbaqusInstance {
  std::string name;
  Placement placement;
  AbaqusModel model;
};

/// Its numbers are raised by `offset`, and its sets and surfaces become INSTANCE.NAME, unless it has no name.
void add_instance(AbaqusInstance instance, std::int64_t offset, AbaqusModel& whole);

}  // namespace lobatto::foreign
