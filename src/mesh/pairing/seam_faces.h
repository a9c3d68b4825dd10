// The outer faces that lie on each other where parts touch without sharing nodes.
#pragma once

#include <span>
#include <vector>

#include "mesh/check/touch/touches.h"

namespace lobatto {

struct SeamFaces {
  std::vector<Entity> all;
  std::vector<Entity> faceted;  ///< those on curved surfaces, whose gaps may be wider than a hairline
};

/// Among this rank's `candidates`, which ascend, those that lie on another at the touches. A gap up to `known_gap` wide
/// counts as a hairline. Collective.
SeamFaces seam_faces(const touch::Surface& surface, const touch::Touches& touches, std::span<const Entity> candidates,
                     double known_gap);

/// This rank's faces at the touches that lie on others of another outline. Collective.
std::vector<Entity> unlike_faces(const touch::Surface& surface, const touch::Touches& touches);

}  // namespace lobatto
