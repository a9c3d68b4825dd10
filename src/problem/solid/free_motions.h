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

  Point at(const Point& place) const {
    const Point turn = cross(rotation, difference(place, centre));
    return {translation[0] + turn[0], translation[1] + turn[1], translation[2] + turn[2]};
  }
};

/// A basis of the rigid motions that no support, spring or periodic side resists; the same on every rank. Collective.
std::vector<RigidMotion> free_motions(const SolidModel& model, const Parts& parts);

/// Throws an Error at `place` that names the free motions, if there are any. Collective.
void require_held(const SolidModel& model, const Place& place);

}  // namespace lobatto
