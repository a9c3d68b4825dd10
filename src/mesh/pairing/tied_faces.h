// Which faces a tie takes to lie on each other, and which of them follow the others.
#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "mesh/pairing/face_pairing.h"

namespace lobatto {

/// The name of the group of the faces that `mesh.seams: join` leaves to be tied.
inline constexpr std::string_view tied_seams_name = "tied seams";
/// And that of those among them that lie on curved surfaces.
inline constexpr std::string_view curved_seams_name = "curved tied seams";

/// They allow for the gaps between the flat facets of two meshes of one curved surface. Refinement does not close
/// those, so the limits are those of the mesh before it.
PairingLimits tie_limits(int refinements);

/// Whether the segment is more than a sliver along the edge of one of its faces.
bool is_substantial(const FacePairing& pairing, int slave, const FaceSegment& segment);

/// The share of a slave face that lies opposite masters.
double covered_share(const FacePairing& pairing, int slave);

/// Takes a pairing of some faces with themselves, which has each segment from both sides, and keeps one side of each
/// smooth interface as its slave. That is the side without faces that `is_held` accepts; failing that, the one that
/// does not reach past the other; and failing that, the finer. Collective.
void keep_one_side(FacePairing& pairing, const std::function<bool(const Entity& face)>& is_held);

/// Faces whose normals have a smaller cosine than this meet at a crease. It is that of 40 degrees.
inline constexpr double crease_cosine = 0.766;

}  // namespace lobatto
