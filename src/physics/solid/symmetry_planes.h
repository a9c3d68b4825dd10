#pragma once

#include <vector>

#include "mesh/mesh.h"
#include "physics/solid/case.h"

namespace lobatto {

/// The faces that look one way.
struct SymmetryPlane {
  Group faces;
  Point normal{};
};

/// The entry's faces, by their outward normals; the same planes in the same order on every rank. Throws an Error if
/// they follow a curved surface. Collective.
std::vector<SymmetryPlane> symmetry_planes(const SolidBoundaryEntry& entry, const Mesh& mesh);

}  // namespace lobatto
