#pragma once

#include <vector>

#include "mesh/mesh.h"
#include "physics/solid/case.h"

namespace lobatto {

/// The faces that have one outward normal.
struct SymmetryPlane {
  Group faces;
  Point normal{};
};

/// Groups the entry's faces by their outward normals. Every rank gets the same planes in the same order. Throws an
/// Error if the faces follow a curved surface. Collective.
std::vector<SymmetryPlane> symmetry_planes(const SolidBoundaryEntry& entry, const Mesh& mesh);

}  // namespace lobatto
