#pragma once

#include <optional>
#include <span>
#include <vector>

#include "mesh/geometry/cell_map.h"
#include "mesh/topology/rendezvous.h"

namespace lobatto {

/// What any rank needs to know of an outer face, besides its nodes.
struct FaceSummary {
  int rank = 0;   ///< that has its cell
  int index = 0;  ///< in that rank's list
  Entity entity;  ///< on that rank
  Shape shape = Shape::point;
  int order = 1;
  GlobalName vertices{-1, -1, -1, -1};
  double orientation = 1;  ///< the sign that turns the normal of its own tangents outward
  Point centre{};
  Point normal{};     ///< outward at the centre, of length 1
  double radius = 0;  ///< of a sphere about the centre that holds it
  double area = 1;    ///< roughly, and without the weight of an axisymmetric mesh
  double depth = 0;   ///< of its cell
};

/// An outer face of a mesh that fills its space.
struct OuterFace : FaceSummary {
  std::vector<Point> nodes;  ///< of lagrange_element(shape, order)
};

std::vector<OuterFace> outer_faces_of(const Mesh& mesh, std::span<const Entity> faces);

/// The geometry of one face, at any point of its reference cell or a little outside it.
class FaceMap {
 public:
  /// The face must outlive this.
  explicit FaceMap(const OuterFace& face);

  /// The offset is from the face's first node.
  CellMap::Image operator()(const Point& reference) const { return map_ ? (*map_)(reference) : CellMap::Image{}; }
  /// Outward, of length 1.
  Point normal(const Jacobian& jacobian) const;
  bool is_affine() const { return is_affine_; }

 private:
  const OuterFace* face_;
  std::optional<CellMap> map_;  ///< a point has none
  bool is_affine_ = true;
};

}  // namespace lobatto
