#pragma once

#include <vector>

#include "mesh/adapt/subdivision.h"

namespace lobatto {

/// CellBlock::coordinates for one block of children.
std::vector<Point> coordinates_of_children(const Mesh& coarse, const Subdivision& subdivision, int block);

}  // namespace lobatto
