#pragma once

#include "physics/solid/contact/coulomb.h"

namespace lobatto {

/// A contact point at one of Newton's iterates.
struct PointState {
  Point residual{}, motion{};
  CoulombLaw::Trial trial{};
  Touch touch = Touch::open;
  /// A projector onto directions along which the Jacobian gets a spring, and the residual none. It holds a motion that
  /// nothing resists and no load drives.
  PointBlock pinned{};
};

}  // namespace lobatto
