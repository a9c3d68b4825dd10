#pragma once

#include <span>
#include <vector>

#include "model/sampling/mapped_points.h"

namespace lobatto {

/// The outward normal of a face of the reference cell, not of unit length.
Point outward_reference_normal(const EntityKind& face);

/// Unit normals at fixed points of faces of one kind. Each points out of the cell through which the face is named.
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
