#pragma once

#include <vector>

#include "expression/features/sweep.h"
#include "model/points/path_boundary.h"

namespace lobatto {

/// `intervals` + 1 evenly spaced times, including both ends.
std::vector<double> evenly_spaced(double from, double to, int intervals);

/// The times at which a moving point enters or leaves the mesh, ascending. It finds them however thin the sheet, corner
/// or slot that the point passes. Collective.
std::vector<double> find_crossings(const PointsEntry& entry, const PathBoundary& boundary,
                                   const VariableRanges& ranges);

}  // namespace lobatto
