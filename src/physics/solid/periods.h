#pragma once

#include <array>
#include <vector>

#include "mesh/mesh.h"

namespace lobatto {

/// Whether some periodic side is no translation of its partner. Collective.
bool has_turned_periods(const Mesh& mesh);

/// Three corners of a periodic face, or in 2D two, and the matching ones of its partner or of itself.
struct PartnerFaces {
  std::array<Point, 3> own{};
  std::array<Point, 3> partner{};
};

/// For each of this rank's periodic faces. Collective.
std::vector<PartnerFaces> partner_faces(const Mesh& mesh);

/// The shift between one of this rank's periodic vertices and its partner.
struct Period {
  Entity vertex;
  Point shift{};
};

/// The shifts of this rank's periodic vertices. Over all ranks, they span the periods of each part. Collective.
std::vector<Period> periods_of(const Mesh& mesh);

}  // namespace lobatto
