#pragma once

#include <vector>

#include "expression/features/sweep.h"
#include "model/points/path_boundary.h"

namespace lobatto {

/// With both ends.
std::vector<double> evenly_spaced(double from, double to, int intervals);

/// The times of the run at which a moving point enters or leaves the mesh, ascending, however thin the sheet, corner or
/// slot that it passes. Collective.
std::vector<double> find_crossings(const PointsEntry& entry, const PathBoundary& boundary,
                                   const VariableRanges& ranges);

}  // namespace lobatto
