#pragma once

#include <cstdint>
#include <vector>

#include "physics/solid/rigid_modes.h"

namespace lobatto {

/// A node at which two pieces must have the same displacement. Across a periodic side its two positions differ, and the
/// two pieces may be the same one.
struct Joint {
  std::array<int, 2> pieces;
  std::array<Point, 2> positions;
};

/// The joints between pieces that share no face. Each rank gets those at its own cells. Collective.
std::vector<Joint> joints_between(const Mesh& mesh, const Parts& pieces);

/// For each piece, 1 if it takes part in some motion that strains no piece, opens no joint and is resisted by no
/// support. Call `supports.gather()` first. Collective.
std::vector<std::int32_t> moving_pieces(const Mesh& mesh, const Parts& pieces, const SupportStiffness& supports,
                                        const std::vector<Joint>& joints);

}  // namespace lobatto
