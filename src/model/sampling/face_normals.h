#pragma once

#include <span>
#include <vector>

#include "model/sampling/mapped_points.h"

namespace lobatto {

/// Square to a face of the reference cell, and outward.
Point outward_reference_normal(const EntityKind& face);

/// Unit normals at fixed points of faces of one kind, out of the cell that names each.
class FaceNormals {
 public:
  /// `points` are in the face's own reference cell.
  FaceNormals(const EntityKind& face, std::span<const Point> points);

  /// Valid until the next call.
  std::span<const Point> operator()(int cell);

 private:
  Point reference_;
  MappedPoints cell_map_;
  std::vector<Point> normals_;
};

}  // namespace lobatto
