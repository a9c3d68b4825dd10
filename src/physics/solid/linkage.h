#pragma once

#include <cstdint>
#include <vector>

#include "physics/solid/screws.h"

namespace lobatto {

/// A node at which two pieces must move alike. Across a periodic side its two places differ, and the pieces may not.
struct Joint {
  std::array<int, 2> pieces;
  std::array<Point, 2> places;
};

/// This rank's share of the joints between pieces that share no face. Collective.
std::vector<Joint> joints_between(const Mesh& mesh, const Parts& pieces);

/// For each piece, 1 if it takes part in some motion that strains no piece, parts no joint and meets no support. The
/// supports must have been gathered. Collective.
std::vector<std::int32_t> moving_pieces(const Mesh& mesh, const Parts& pieces, const Resistance& supports,
                                        const std::vector<Joint>& joints);

}  // namespace lobatto
