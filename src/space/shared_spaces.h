// Spaces that the runs on a mesh share, if it has a SetUpCache. Both functions are collective.
#pragma once

#include <memory>

#include "space/split_space.h"

namespace lobatto {

/// As make_split_space.
std::shared_ptr<const SplitSpace> shared_split_space(const Mesh& mesh, int degree, std::span<const Entity> seams,
                                                     Periods periods = Periods::joined);

/// As make_space.
std::shared_ptr<const Space> shared_space(const Mesh& mesh, int degree);

}  // namespace lobatto
