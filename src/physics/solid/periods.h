#pragma once

#include <vector>

#include "mesh/mesh.h"

namespace lobatto {

/// Periodic partners share one displacement, which is right only if a translation takes one to the other. Throws an
/// Error otherwise. Collective.
void require_translational_periods(const Mesh& mesh);

/// From one of this rank's periodic vertices to a partner.
struct Period {
  Entity vertex;
  Point shift{};
};

/// Over all ranks, they span the periods of each part. Collective.
std::vector<Period> periods_of(const Mesh& mesh);

}  // namespace lobatto
