// Sums over many cells are estimated from a few, so that their cost is bounded (Horvitz and Thompson, 1952).
#pragma once

#include <span>
#include <vector>

#include "mesh/geometry/geometry.h"

namespace lobatto {

struct Drawn {
  int index = 0;
  double weight = 1;  ///< how many it stands for
};

/// Draws about `count` of the items of all ranks, or all if there are no more. Half the chance is shared evenly, and
/// half by importance. An item's box decides its lot, so the result does not depend on the partition. Collective.
std::vector<Drawn> draw_sample(std::span<const BoundingBox> boxes, std::span<const double> importance, double count,
                               const Communicator& communicator);

/// The open box around each of some cells, faces or edges.
std::vector<BoundingBox> boxes_of(const Mesh& mesh, int dimension, std::span<const Entity> entities);

/// About the length, area or volume of what each box is around.
std::vector<double> rough_measures(std::span<const BoundingBox> boxes, int dimension);

/// This rank's cells of a material, or all if it is negative.
std::vector<Entity> cells_of_material(std::span<const std::vector<int>> materials, int material);

}  // namespace lobatto
