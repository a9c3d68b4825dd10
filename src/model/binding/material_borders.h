#pragma once

#include <functional>
#include <vector>

#include "model/binding/materials.h"

namespace lobatto {

/// This rank's faces at which one of the `wanted` materials ends, ascending. Each is named through that material's
/// cell, so a face between two such materials is listed from both sides. Collective.
std::vector<Entity> material_borders(const Mesh& mesh, const MaterialMap& material_of,
                                     const std::function<bool(int material)>& wanted);

}  // namespace lobatto
