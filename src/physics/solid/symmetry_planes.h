#pragma once

#include <optional>
#include <vector>

#include "mesh/geometry/geometry.h"
#include "physics/solid/case.h"

namespace lobatto {

/// The outward normals of mirror planes that bound a body are at least a right angle apart. Normals less than 40
/// degrees apart are taken for facets of a curved surface, whose nodes would be locked.
inline constexpr double cosine_of_facets = 0.766;

/// Whether two normals are too far apart for facets, but no further than those of a hexagon.
inline bool is_blunt_edge(const Point& a, const Point& b) { return dot(a, b) <= cosine_of_facets && dot(a, b) > 0.49; }

/// The faces that have one outward normal.
struct SymmetryPlane {
  Group faces;
  Point normal{};
};

/// Groups the entry's faces by their outward normals. Every rank gets the same planes in the same order. Throws an
/// Error if the faces follow a curved surface. Collective.
std::vector<SymmetryPlane> symmetry_planes(const SolidBoundaryEntry& entry, const Mesh& mesh);

/// The same, but gives nothing for a curved surface.
std::optional<std::vector<SymmetryPlane>> planes_if_flat(const SolidBoundaryEntry& entry, const Mesh& mesh);

}  // namespace lobatto
