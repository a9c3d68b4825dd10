#pragma once

#include <string>
#include <vector>

#include "cluster/study/points.h"

namespace lobatto {

/// A sentence on the size at which efficiency first falls to 80%, between two points by the logarithm of the size.
std::string efficiency_limit(const ScalingStudy& study, const std::vector<StudyPoint>& points);

/// scaling.html, which needs no other file and runs no script.
std::string study_page(const ScalingStudy& study, const std::vector<StudyPoint>& points);

}  // namespace lobatto
