#pragma once

#include <array>

#include "input/rule.h"
#include "mesh/mesh.h"

namespace lobatto {

/// Three orthogonal directions of length 1, right-handed.
using Directions = std::array<Point, 3>;

/// Directions whose third is `axis`, which has length 1. The first leans towards `radial`; if that lies along the axis,
/// it leans towards x, or else y.
Directions directions_about(const Point& axis, const Point& radial = {});

/// The radial, hoop and axial directions about a line.
struct CylindricalAxes {
  Point axis{0, 0, 1};  ///< of length 1
  Point through{};

  /// The perpendicular from the axis to a point.
  Point radius_to(const Point& at) const;

  /// On the axis, where no direction is radial, these are the directions that a point has as it comes from `nearby`.
  Directions directions_at(const Point& at, const Point& nearby) const;
};

/// The key `cylindrical: {axis, through}`, for a record such as `axes`.
KeyRule cylindrical_key();

/// Reads the value of that key. Throws an Error if the axis has no length, or does not suit the mesh: on a plane mesh
/// it must be along z. An axisymmetric mesh has cylindrical components already, and takes none.
CylindricalAxes cylindrical_axes_of(const Value& cylindrical, const Mesh& mesh);

}  // namespace lobatto
