#pragma once

#include <vector>

#include "problem/heat/model.h"
#include "problem/sampling/batch.h"

namespace lobatto {

/// [block][cell]: the entry of the case's materials. Throws an Error if a cell has none, or two. Collective.
std::vector<std::vector<int>> assign_materials(const Case& input, const Mesh& mesh);

std::vector<Batch> cells_with(const HeatModel& model, int material);

}  // namespace lobatto
