#pragma once

#include <vector>

#include "mesh/parts.h"
#include "problem/solid/model.h"

namespace lobatto {

/// u = translation + rotation x (x - centre) on one connected part, and 0 on the others.
struct RigidMotion {
  int part = 0;
  Point translation{};
  Point rotation{};
  Point centre{};
};

/// A basis of the rigid motions that no support, spring or periodic side resists; the same on every rank. Collective.
std::vector<RigidMotion> free_motions(const SolidModel& model, const Parts& parts);

/// Throws an Error at `place` that names the free motions, if there are any. Collective.
void require_held(const SolidModel& model, const Place& place);

}  // namespace lobatto
