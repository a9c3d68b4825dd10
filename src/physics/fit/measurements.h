#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "mesh/search/placed_points.h"
#include "model/binding/materials.h"

namespace lobatto {

/// The values of a case's `fit` file that lie in this rank's cells. The mesh must outlive them.
struct Measurements {
  /// Throws an Error unless every connected part of the mesh has a point. Collective.
  Measurements(const Value& fit, const Mesh& its_mesh);

  const Mesh* mesh;
  MaterialMap one_material;
  Place place;
  double smoothing;
  std::optional<PlacedPoints> placed;
  std::vector<double> values;  ///< minus their mean, so that the tolerance applies to their variation
  std::int64_t count = 0;      ///< over all ranks
  double mean = 0;
};

}  // namespace lobatto
