#pragma once

#include <vector>

#include "mesh/mesh.h"

namespace lobatto {

/// Throws an Error unless each periodic side is a translation of its partner. Partners share one displacement vector,
/// which would be wrong under a rotation. Collective.
void require_translational_periods(const Mesh& mesh);

/// The shift between one of this rank's periodic vertices and its partner.
struct Period {
  Entity vertex;
  Point shift{};
};

/// The shifts of this rank's periodic vertices. Over all ranks, they span the periods of each part. Collective.
std::vector<Period> periods_of(const Mesh& mesh);

}  // namespace lobatto
