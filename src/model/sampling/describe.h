#pragma once

#include <functional>
#include <string>

#include "mesh/mesh.h"

namespace lobatto {

/// "(0.5, 1)", with as many coordinates as the mesh's space has.
std::string describe_point(const Mesh& mesh, const Point& at);

/// Describes the cells that `wanted` accepts, or all cells: "12 cells between (0, 0) and (1, 2), in fins, base".
/// Collective.
std::string describe_cells(const Mesh& mesh, const std::function<bool(int block, int cell)>& wanted = {});

}  // namespace lobatto
