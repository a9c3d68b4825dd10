#pragma once

#include <cstdint>
#include <vector>

#include "mesh/pairing/face_pairing.h"
#include "space/space.h"

namespace lobatto {

/// The nodes that a space has on paired faces, in the order of lagrange_element(face.shape, space.degree).
struct PairedNodes {
  std::vector<std::vector<std::int32_t>> slaves;   ///< [slave face]: local numbers
  std::vector<std::vector<std::int64_t>> masters;  ///< [master face]: global numbers
};

/// Collective.
PairedNodes paired_nodes(const FacePairing& pairing, const Space& space);

/// The local numbers of the nodes on one of this rank's faces, in that order too.
std::vector<std::int32_t> nodes_of_face(const Space& space, const Entity& face);

}  // namespace lobatto
