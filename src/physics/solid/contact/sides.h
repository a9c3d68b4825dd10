#pragma once

#include <array>

#include "mesh/pairing/face_pairing.h"
#include "physics/solid/contact/coulomb.h"
#include "physics/solid/contact/pairs.h"
#include "space/space.h"

namespace lobatto {

/// The two sides of a contact between bodies. The nodes of the slave are kept out of the master.
struct ContactSides {
  std::span<const Entity> slaves, masters;
  FacePairing pairing;
};

/// Takes for the slave the side with the finer mesh, unless its supports hold it or it must be the master. `free` has
/// the projector onto the free directions of each of the space's nodes. Throws an Error if no faces lie opposite each
/// other. Collective.
ContactSides choose_sides(const ContactPair& pair, const Space& space, std::span<const PointBlock> free,
                          std::array<bool, 2> must_be_master);

}  // namespace lobatto
