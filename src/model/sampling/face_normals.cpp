#include "model/sampling/face_normals.h"

#include "mesh/geometry/vectors.h"

namespace lobatto {

Point outward_reference_normal(const EntityKind& face) {
  const Shape shape = face.cell_block().shape;
  Jacobian along{face.dimension};
  for (int axis = 0; axis < face.dimension; ++axis) along.tangents[axis] = entity_axis(shape, face.entity(), axis);
  const Point outward = difference(point_in_cell(shape, face.entity(), {}), reference_centre(shape));
  return difference(outward, tangential_part(outward, along));
}

FaceNormals::FaceNormals(const EntityKind& face, std::span<const Point> points)
    : reference_(outward_reference_normal(face)),
      cell_map_(cells_of(*face.mesh, face.block), face.in_cell(points)),
      normals_(points.size()) {}

std::span<const Point> FaceNormals::operator()(int cell) {
  const std::span<const Jacobian> jacobians = cell_map_.jacobians(cell);
  for (std::size_t point = 0; point < normals_.size(); ++point) {
    const std::array<Point, 3> inverse = jacobians[point % jacobians.size()].inverse();
    Point normal{};
    for (int axis = 0; axis < 3; ++axis) normal = plus_scaled(normal, reference_[axis], inverse[axis]);
    const double length = length_of(normal);
    normals_[point] = plus_scaled({}, length > 0 ? 1 / length : 0, normal);
  }
  return normals_;
}

}  // namespace lobatto
