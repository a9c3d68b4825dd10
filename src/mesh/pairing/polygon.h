// Convex polygons in the plane z = 0, with their corners anticlockwise. One with two corners is an interval of x.
#pragma once

#include <vector>

#include "basis/quadrature.h"

namespace lobatto::polygon {

using Polygon = std::vector<Point>;

/// The area, or an interval's length. It is negative if the corners are in the reverse order.
double measure(const Polygon& polygon);

Point centroid(const Polygon& polygon);

/// By Sutherland and Hodgman's clipping. It is empty if they do not meet.
Polygon intersection(Polygon polygon, const Polygon& other);

bool contains(const Polygon& polygon, const Point& point);

/// Applies a rule of the reference triangle to each triangle of a fan, or one of the reference line to an interval.
Quadrature mapped_rule(const Polygon& polygon, const Quadrature& rule);

}  // namespace lobatto::polygon
