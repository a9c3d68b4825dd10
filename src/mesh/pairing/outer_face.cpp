#include "mesh/pairing/outer_face.h"

#include <algorithm>

#include "base/threads.h"
#include "mesh/geometry/vectors.h"

namespace lobatto {
namespace {

/// A vector that leaves the cell through the centre of the face, though not at right angles.
Point way_out(const Mesh& mesh, const OuterFace& face) {
  const CellBlock& block = mesh.blocks[face.entity.block];
  const SubEntity& side = sub_entity(mesh, mesh.dimension - 1, face.entity);
  const Point at = point_in_cell(block.shape, side, reference_centre(face.shape));
  CellMap map(block.shape, block.order);
  map.select(block.coordinates_of(face.entity.cell));
  const Jacobian jacobian = map(at).jacobian;
  const Point along = difference(at, reference_centre(block.shape));
  Point way{};
  for (int axis = 0; axis < mesh.dimension; ++axis) way = plus_scaled(way, along[axis], jacobian.tangents[axis]);
  return way;
}

void measure_face(const Mesh& mesh, OuterFace& face) {
  const FaceMap map(face);
  const auto [offset, jacobian] = map(reference_centre(face.shape));
  const Point way = way_out(mesh, face);
  if (dot(map.normal(jacobian), way) < 0) face.orientation = -1;
  face.centre = plus_scaled(face.nodes[0], 1, offset);
  face.normal = map.normal(jacobian);
  face.area = jacobian.density() / (face.shape == Shape::triangle ? 2 : 1);
  // The centre of a simplex lies nearer to its faces than that of a box.
  const Shape cell = mesh.blocks[face.entity.block].shape;
  face.depth = dot(way, face.normal) * (is_tensor(cell) ? 2 : mesh.dimension + 1);
  for (const Point& node : face.nodes) face.radius = std::max(face.radius, length_of(difference(node, face.centre)));
  if (face.order > 1) face.radius *= 1.1;  // for what bulges past the nodes
}

}  // namespace

std::vector<OuterFace> outer_faces_of(const Mesh& mesh, std::span<const Entity> faces) {
  std::vector<OuterFace> all(faces.size());
  for_each_index(std::ssize(faces), 256, [&](std::int64_t index) {
    OuterFace& face = all[index];
    const CellBlock& block = mesh.blocks[faces[index].block];
    const SubEntity& side = sub_entity(mesh, mesh.dimension - 1, faces[index]);
    face.rank = mesh.communicator.rank();
    face.index = static_cast<int>(index);
    face.entity = faces[index];
    face.shape = side.shape;
    face.order = block.order;
    for (std::size_t corner = 0; corner < side.vertices.size(); ++corner)
      face.vertices[corner] = mesh.global_vertices[block.vertices_of(face.entity.cell)[side.vertices[corner]]];
    face.nodes = entity_coordinates(mesh, mesh.dimension - 1, face.entity);
    measure_face(mesh, face);
  });
  return all;
}

FaceMap::FaceMap(const OuterFace& face) : face_(&face) {
  if (face.shape == Shape::point) return;
  map_.emplace(face.shape, face.order).select(face.nodes);
  const Jacobian at_origin = (*map_)({}).jacobian;
  const Point &first = at_origin.tangents[0], &second = at_origin.tangents[1];
  const std::vector<Point>& references = map_->element().nodes();
  for (std::size_t node = 0; node < references.size(); ++node) {
    const Point straight = plus_scaled(plus_scaled({}, references[node][0], first), references[node][1], second);
    const Point bend = difference(difference(face.nodes[node], face.nodes[0]), straight);
    is_affine_ = is_affine_ && length_of(bend) < 1e-11 * length_of(first);
  }
}

Point FaceMap::normal(const Jacobian& jacobian) const {
  const Point first = jacobian.dimension > 0 ? jacobian.tangents[0] : Point{0, 1, 0};
  const Point second = jacobian.dimension > 1 ? jacobian.tangents[1] : Point{0, 0, 1};
  return plus_scaled({}, face_->orientation, unit_vector(cross(first, second)));
}

}  // namespace lobatto
